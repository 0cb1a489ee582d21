package ban

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

const maxUsersLike = 25

// UsersLike returns the ids on record that may be the same person as userID, with userID itself first.
//
// It scans, because an index of folded ids would slow every ballot for the sake of a rare question.
func (s *Service) UsersLike(ctx context.Context, reader *identity.Caller, userID string) (ids []string, err error) {
	name := withoutPrefix(userID)
	err = s.sql.Read(ctx, func(db *gorm.DB) error {
		var id string
		query := db.Raw("SELECT id FROM ("+idsOnRecord(db, reader)+") AS ids WHERE "+
			store.ByDialect(db, "lower(id)", "id")+` LIKE ? ESCAPE '\'`, "%"+likeInAnyCase(name))
		return store.EachRow(query, []any{&id}, func() {
			if (len(ids) < maxUsersLike || id == userID) && strings.EqualFold(withoutPrefix(id), name) && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		})
	})
	slices.Sort(ids)
	if place := slices.Index(ids, userID); place > 0 {
		ids = slices.Insert(slices.Delete(ids, place, place+1), 0, userID)
	}
	return ids[:min(len(ids), maxUsersLike)], err
}

// idsOnRecord is a query for the ids that a reader may learn of. A poster has a vote on their own article.
func idsOnRecord(db *gorm.DB, reader *identity.Caller) string {
	if !reader.IsStaff() {
		return "SELECT voter_id AS id FROM votes WHERE option_ids = ''"
	}
	return `SELECT voter_id AS id FROM votes UNION ALL SELECT user_id FROM claims UNION ALL SELECT user_id FROM coupon_order_refunds UNION ALL SELECT user_id FROM passes
		UNION ALL SELECT user_id FROM bans UNION ALL SELECT user_id FROM revocations UNION ALL SELECT actor_id FROM audit_entries
		UNION ALL SELECT member.value ->> field FROM roll_versions, ` + store.ByDialect(db, "json_array_elements(members::json)", "json_each(members)") + ` AS member,
		(SELECT 'userId' AS field UNION ALL SELECT 'proxyId') AS fields`
}

// withoutPrefix drops what a shop or an identity provider puts before an id, as in "guest:ann" and "auth0|1043".
func withoutPrefix(id string) string {
	if end := strings.LastIndexAny(id, ":|"); end < len(id)-1 {
		return id[end+1:]
	}
	return id
}

// likeInAnyCase returns a pattern for LIKE. SQL knows the cases of ASCII alone, so any other letter that has two becomes a wildcard.
func likeInAnyCase(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.SimpleFold(r) != r {
			return '_'
		}
		return unicode.ToLower(r)
	}, strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`).Replace(text))
}
