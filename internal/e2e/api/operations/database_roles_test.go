package operations

import (
	"crypto/rand"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/store"
)

// sharedDatabase is a database laid out as Supabase's is. Its owner is no superuser, and all that the owner creates in
// public is granted to anon.
type sharedDatabase struct {
	*kit.Site
	t                     *testing.T
	owner, anon, reporter string
	superuserURL          string
}

func newSharedDatabase(t *testing.T) *sharedDatabase {
	t.Parallel()
	suffix := strings.ToLower(rand.Text())
	h := &sharedDatabase{Site: kit.Real(t), t: t, owner: "owner_" + suffix, anon: "anon_" + suffix, reporter: "reporter_" + suffix}
	for _, role := range []string{h.owner, h.anon, h.reporter} {
		require.NoError(t, h.Postgres.Exec("CREATE ROLE "+role+" LOGIN PASSWORD '"+h.Postgres.Password+"'"))
	}
	h.newDatabase()
	return h
}

func (h *sharedDatabase) newDatabase() {
	h.Unmigrated()
	h.superuserURL = h.Settings.DatabaseURL
	h.Settings.DatabaseURL = h.urlOf(h.owner)
	require.NoError(h.t, h.as("ovation", "ALTER SCHEMA public OWNER TO "+h.owner))
	h.must("ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON TABLES TO " + h.anon)
	h.must("ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON SEQUENCES TO " + h.anon)
}

func (h *sharedDatabase) urlOf(role string) string {
	address, err := url.Parse(h.superuserURL)
	require.NoError(h.t, err)
	address.User = url.UserPassword(role, h.Postgres.Password)
	return address.String()
}

func (h *sharedDatabase) connect(role string) *pgx.Conn {
	conn, err := pgx.Connect(h.t.Context(), h.urlOf(role))
	require.NoError(h.t, err)
	return conn
}

func (h *sharedDatabase) as(role, statement string) error {
	conn := h.connect(role)
	defer conn.Close(h.t.Context())
	_, err := conn.Exec(h.t.Context(), statement)
	return err
}

func (h *sharedDatabase) must(statement string) { require.NoError(h.t, h.as(h.owner, statement)) }

// openTo asks the catalogue for all tables, views and sequences on which a role may do anything.
func (h *sharedDatabase) openTo(role string) []string {
	conn := h.connect(role)
	defer conn.Close(h.t.Context())
	rows, _ := conn.Query(h.t.Context(), `SELECT relname::text FROM pg_class WHERE relnamespace = 'public'::regnamespace
		AND has_table_privilege(oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER') ORDER BY 1`)
	names, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(h.t, err)
	return names
}

func TestOtherRolesGetNothingButWhatAnOperatorGrants(t *testing.T) {
	h := newSharedDatabase(t)
	h.must("ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC")
	h.must("CREATE TABLE profiles (name TEXT)")
	api.Populate(h.Site).Stop()
	assert.Equal(t, []string{"profiles"}, h.openTo(h.anon))
	assert.Equal(t, []string{"profiles"}, h.openTo(h.reporter))
	assert.ErrorContains(t, h.as(h.anon, "SELECT address FROM votes"), "permission denied")
	assert.ErrorContains(t, h.as(h.anon, "UPDATE polls SET ballot_count = 99"), "permission denied")

	h.must("GRANT SELECT ON polls TO " + h.anon)
	h.must("CREATE TABLE checkpoints (name TEXT)")
	h.must("VACUUM (FULL, FREEZE)")
	h.Start()
	assert.Equal(t, []string{"checkpoints", "polls", "profiles"}, h.openTo(h.anon), "a name that Ovation has given up is not its own")
}

func TestOtherRolesLoseWhatTheyGotUnderTheRelease(t *testing.T) {
	h := newSharedDatabase(t)
	h.createAsTheRelease()
	h.must("GRANT SELECT ON votes TO " + h.reporter)
	require.Contains(t, h.openTo(h.anon), "votes")

	h.Start()
	assert.Empty(t, h.openTo(h.anon))
	assert.Equal(t, []string{"votes"}, h.openTo(h.reporter))
}

// createAsTheRelease leaves the tables as a program would that knows nothing of other roles.
func (h *sharedDatabase) createAsTheRelease() {
	require.NoError(h.t, h.SQL().Migrate(h.t.Context(), store.Migrations{FS: api.ReleasedMigrations(h.t)}))
	h.must("DROP TABLE ovation_private_tables")
	h.must("GRANT ALL ON ALL TABLES IN SCHEMA public TO " + h.anon)
	h.must("GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO " + h.anon)
}

func TestOtherRolesGetNothingOfALaterMigration(t *testing.T) {
	h := newSharedDatabase(t)
	files := api.ReleasedMigrations(t)
	require.NoError(t, h.SQL().Migrate(t.Context(), store.Migrations{FS: files}))
	later := &fstest.MapFile{Data: []byte("-- +goose Up\nCREATE TABLE later (id BIGSERIAL PRIMARY KEY);\n")}
	files["postgres/00004_later.sql"], files["sqlite/00004_later.sql"] = later, later
	require.NoError(t, h.SQL().Migrate(t.Context(), store.Migrations{FS: files, Tables: []string{"articles", "article_groups", "audit_entries", "checkpoints", "claims", "coupons", "early_refunds",
		"installation", "later", "polls", "recent_entries", "redemptions", "votes"}}))
	require.Zero(t, h.Count("later"))
	assert.Empty(t, h.openTo(h.anon))
}

func TestOtherRolesGetNothingOfARestoredBackup(t *testing.T) {
	h := newSharedDatabase(t)
	s := api.Populate(h.Site)
	s.Stop()
	h.must("GRANT SELECT ON votes TO " + h.reporter)
	require.NoError(t, h.Postgres.Exec("GRANT pg_read_all_data TO "+h.anon))
	file := t.TempDir() + "/backup"
	runProgram(t, "pg_dump", "--format=custom", "--file", file, h.urlOf(h.anon))
	require.NoError(t, h.Postgres.Exec("REVOKE pg_read_all_data FROM "+h.anon))

	h.newDatabase()
	runProgram(t, "pg_restore", "--no-owner", "--single-transaction", "--dbname", h.Settings.DatabaseURL, file)
	// A new cluster can give the restored tables the very ids that they had.
	h.must(`TRUNCATE ovation_private_tables;
		INSERT INTO ovation_private_tables SELECT oid, 3 FROM pg_class WHERE relnamespace = 'public'::regnamespace`)
	assert.Equal(t, []int{2, 1, 0}, s.Poll.Counts(h.Start().Anonymous()))
	assert.Empty(t, h.openTo(h.anon))
	assert.Equal(t, []string{"votes"}, h.openTo(h.reporter))
	api.AssertVerified(t, h.Site)
}

func TestAServerRunsAsARoleThatTheOwnerHasLetIn(t *testing.T) {
	h := newSharedDatabase(t)
	h.Start().Stop()
	h.must("GRANT ALL ON ALL TABLES IN SCHEMA public TO " + h.reporter)
	h.must("GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO " + h.reporter)
	h.Settings.DatabaseURL = h.urlOf(h.reporter)
	server := h.Start()
	assert.Equal(t, kit.OK, api.OpenYesNoPoll(server.Admin()).Vote(server.As("alice")))
}
