package kit

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Gate keeps transactions waiting in PostgreSQL at one of their inserts.
type Gate struct {
	site *Site
	conn *pgx.Conn
}

// CloseGate stops every insert into a table that meets a condition on NEW, until Open or Fail. It is for real stores.
func (s *Site) CloseGate(table, condition string) Gate {
	s.t.Helper()
	conn, err := pgx.Connect(s.t.Context(), s.Settings.DatabaseURL)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { assert.NoError(s.t, conn.Close(context.Background())) })
	_, err = conn.Exec(s.t.Context(), `SELECT pg_advisory_lock(1);
		CREATE FUNCTION wait_at_gate() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NEW; END';
		CREATE TRIGGER gate BEFORE INSERT ON `+table+` FOR EACH ROW WHEN (`+condition+`) EXECUTE FUNCTION wait_at_gate()`)
	require.NoError(s.t, err)
	return Gate{s, conn}
}

const atGate = "pg_locks JOIN pg_stat_activity USING (pid) WHERE datname = current_database() AND locktype = 'advisory' AND objid = 1 AND NOT granted"

// Await returns once a transaction waits at the gate.
func (g Gate) Await() {
	g.site.t.Helper()
	Eventually(g.site.t, "a transaction waits at the gate", func() bool { return g.site.Count(atGate) > 0 })
}

// Open lets the waiting transactions and all later ones through.
func (g Gate) Open() {
	_, err := g.conn.Exec(g.site.t.Context(), "SELECT pg_advisory_unlock(1)")
	require.NoError(g.site.t, err)
}

// Fail cuts the connections of the waiting transactions, and lets later ones through.
func (g Gate) Fail() {
	_, err := g.conn.Exec(g.site.t.Context(), "SELECT pg_terminate_backend(pid, 10000) FROM "+atGate)
	require.NoError(g.site.t, err)
	g.Open()
}
