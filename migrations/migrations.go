// Package migrations holds the stored format: numbered SQL for PostgreSQL and for SQLite, and
// numbered Go for what SQL cannot compute. A released migration is never edited.
package migrations

import (
	"embed"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/store"
)

//go:embed postgres/*.sql sqlite/*.sql
var files embed.FS

// FS has a folder for each database, with the same numbers in both. A migration in Go has a number that neither has.
var FS = store.Migrations{
	FS:   files,
	InGo: map[int64]func(*gorm.DB) error{6: linksGroupsAndPseudonyms, 7: voidsAndNames, 20: search},
	// A table that is missing here would stay open to the roles that a host grants every new table to.
	Tables: []string{
		"installation", "partitions", "recent_entries", "holds", "audit_entries", "pseudonyms",
		"bans", "erased_users", "revocations", "passes", "pass_batches", "ended_passes",
		"boards", "articles", "article_groups", "article_counts", "article_words",
		"polls", "rolls", "roll_versions", "sealed_ballots", "shows", "site", "votes", "events", "webhook", "webhook_deliveries",
		"coupons", "claims", "coupon_codes", "coupon_code_batches", "coupon_redemptions", "coupon_adjustments",
		"coupon_refused_adjustments", "coupon_early_refunds", "coupon_order_refunds",
	},
}
