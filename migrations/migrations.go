// Package migrations holds the stored format: numbered SQL for PostgreSQL and for SQLite.
// A released migration is never edited.
package migrations

import "embed"

// FS has a folder for each database, with the same numbers in both.
//
//go:embed postgres/*.sql sqlite/*.sql
var FS embed.FS
