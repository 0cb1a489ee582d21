package store

import (
	"context"
	"slices"
	"strings"

	"gorm.io/gorm"
)

// A host can have PostgreSQL grant every new table to other roles. Supabase does, to roles that it serves
// to the web. The rule itself must stay, since the schema may hold another application's tables, so Ovation
// takes back what the rule gave on its own tables. It does so once for each, which lets later grants stand.
//
// A migration could not do this: pg_restore creates the tables again under the same rule, and runs none.

const (
	// A restore writes each row again in another transaction, so xmin tells which rows speak of another
	// database's tables. It has only the low 32 bits of a transaction's id.
	prepareRecordSQL = `SELECT pg_advisory_xact_lock(hashtext('ovation_private_tables'));
		CREATE TABLE IF NOT EXISTS ovation_private_tables (relation OID PRIMARY KEY, written_by BIGINT NOT NULL);
		DELETE FROM ovation_private_tables WHERE xmin::text::bigint <> written_by % (1::bigint << 32)`

	inOurSchema   = `relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'ovation_migrations'::regclass)`
	ownsTablesSQL = `SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = 'ovation_migrations'::regclass`
)

// revokesSQL records those of the named tables, and of their sequences, that are not on record yet. It returns
// a REVOKE for each role to which their owner's default privileges give something.
const revokesSQL = `WITH tables AS (
		SELECT oid FROM pg_class WHERE relname IN ? AND ` + inOurSchema + `
	), sequences AS (
		SELECT objid FROM pg_depend JOIN pg_sequence ON seqrelid = objid
		WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_class'::regclass AND refobjid IN (TABLE tables)
	), recorded AS (
		INSERT INTO ovation_private_tables SELECT oid, txid_current() FROM (TABLE tables UNION TABLE sequences) AS ours
		ON CONFLICT DO NOTHING RETURNING relation
	)
	SELECT DISTINCT format('REVOKE ALL ON %s FROM %s CASCADE', relation::regclass, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
	FROM recorded JOIN pg_class ON pg_class.oid = relation
	JOIN pg_default_acl ON defaclrole = relowner AND defaclnamespace IN (0, relnamespace) AND defaclobjtype IN ('r', 'S'),
	aclexplode(defaclacl) WHERE grantee <> relowner`

// revokeDefaultGrants keeps Ovation's tables from the roles that got them only by PostgreSQL's default privileges.
func (s *SQL) revokeDefaultGrants(ctx context.Context, tables []string) error {
	if s.Embedded {
		return nil
	}
	return s.Write(ctx, func(tx *gorm.DB) error {
		// A server may run as a role that the owner has let in. Such a role can revoke nothing.
		var owns bool
		if err := tx.Raw(ownsTablesSQL).Scan(&owns).Error; err != nil || !owns {
			return err
		}
		if err := tx.Exec(prepareRecordSQL).Error; err != nil {
			return err
		}
		ours := slices.Concat(tables, []string{"ovation_migrations", "ovation_migration_lock", "ovation_private_tables"})
		var revokes []string
		if err := tx.Raw(revokesSQL, ours).Scan(&revokes).Error; err != nil || len(revokes) == 0 {
			return err
		}
		return tx.Exec(strings.Join(revokes, "; ")).Error
	})
}
