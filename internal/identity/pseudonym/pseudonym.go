// Package pseudonym gives a public id to each user whose own id must stay private.
//
// A pseudonym is random and is kept in SQL. So every server gives the same one, no change of a
// secret alters it, and nobody can find its owner by trying email addresses.
package pseudonym

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/store"
)

const prefix = "poster-"

type row struct {
	UserID    string
	Pseudonym string
}

func (row) TableName() string { return "pseudonyms" }

// Is reports whether text has the form of a pseudonym.
func Is(text string) bool {
	id, found := strings.CutPrefix(text, prefix)
	return found && random.IsID(id)
}

// Needed reports whether a user's id is not to be shown. An id that has the form of a pseudonym
// gets one too, or its user could pass for another.
func Needed(userID string) bool { return HasContact(userID) || Is(userID) }

// Assign returns the pseudonyms of those users who need one, and makes any that are missing.
// Its callers hold a lock that lets only one of them run at a time.
func Assign(tx *gorm.DB, userIDs ...string) (map[string]string, error) {
	var wanted, found, added []row
	for _, id := range slices.Compact(slices.Sorted(slices.Values(userIDs))) {
		if Needed(id) {
			wanted = append(wanted, row{UserID: id, Pseudonym: prefix + random.ID()})
		}
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	if err := store.Lookup(tx, wanted, "pseudonyms", "found.user_id = wanted.user_id").Select("found.*").Scan(&found).Error; err != nil {
		return nil, err
	}
	pseudonyms := make(map[string]string, len(wanted))
	for _, known := range found {
		pseudonyms[known.UserID] = known.Pseudonym
	}
	for _, fresh := range wanted {
		if pseudonyms[fresh.UserID] == "" {
			pseudonyms[fresh.UserID], added = fresh.Pseudonym, append(added, fresh)
		}
	}
	return pseudonyms, store.Insert(added).Run(tx)
}

// Resolve returns the user whom an id means: the owner if it is someone's pseudonym, and otherwise the id itself.
// It asks SQL only about an id that has the form of a pseudonym.
func Resolve(ctx context.Context, sql *store.SQL, id string) (string, error) {
	ids, err := ResolveAll(ctx, sql, []string{id})
	return ids[0], err
}

// ResolveAll is Resolve for each of some ids, in one query. Nil stays nil.
func ResolveAll(ctx context.Context, sql *store.SQL, ids []string) ([]string, error) {
	var wanted, found []row
	for _, id := range ids {
		if Is(id) {
			wanted = append(wanted, row{Pseudonym: id})
		}
	}
	if len(wanted) == 0 {
		return ids, nil
	}
	err := sql.Read(ctx, func(db *gorm.DB) error {
		return store.Lookup(db, wanted, "pseudonyms", "found.pseudonym = wanted.pseudonym").Select("found.*").Scan(&found).Error
	})
	owners, resolved := make(map[string]string, len(found)), make([]string, len(ids))
	for _, known := range found {
		owners[known.Pseudonym] = known.UserID
	}
	for i, id := range ids {
		resolved[i] = cmp.Or(owners[id], id)
	}
	return resolved, err
}

// Owner returns the id of the user who has a pseudonym, or "".
func Owner(db *gorm.DB, pseudonym string) (string, error) {
	var found row
	err := db.Where("pseudonym = ?", pseudonym).Find(&found).Error
	return found.UserID, err
}

// Drop forgets a user's pseudonym and returns it, or "" if they have none.
func Drop(tx *gorm.DB, userID string) (dropped string, err error) {
	err = tx.Raw("DELETE FROM pseudonyms WHERE user_id = ? RETURNING pseudonym", userID).Scan(&dropped).Error
	return dropped, err
}
