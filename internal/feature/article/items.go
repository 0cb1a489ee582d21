package article

import (
	"cmp"
	"context"
	"net/netip"
	"strconv"

	"github.com/99designs/gqlgen/graphql"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/store"
)

const (
	maxItems   = 1000
	maxItemKey = 255
)

// ItemInput is the schema's ItemInput.
type ItemInput struct {
	Key, Title string
	Link, Body graphql.Omittable[*string]
	Groups     []string
}

// cleanItems returns the items as they would be if all were new.
func cleanItems(items []*ItemInput) ([]*Row, error) {
	if len(items) > maxItems {
		return nil, input.Invalid("items", "has %d; the limit is %d", len(items), maxItems)
	}
	var check input.Check
	rows, seen := make([]*Row, len(items)), map[string]bool{}
	for i, item := range items {
		prefix := "items." + strconv.Itoa(i) + "."
		if check.Exact(prefix+"key", item.Key, maxItemKey); seen[item.Key] {
			check.Fail(prefix+"key", "is %.40q, the same as an earlier item's", item.Key)
		}
		seen[item.Key] = true
		post := PostInput{Title: item.Title, Body: item.Body.Value(), Groups: item.Groups}
		input.Set(&post.Link, item.Link.Value())
		rows[i] = post.clean(&check, prefix)
		rows[i].ItemKey, rows[i].LinkDigest, rows[i].Votes = &item.Key, "", 0
	}
	return rows, check.Err()
}

// applyTo gives a stored item what the input gives, and reports whether that has changed it.
func (in *ItemInput) applyTo(stored, clean *Row) (changed bool) {
	before := *stored
	if stored.Title = clean.Title; in.Link.IsSet() {
		stored.Link = clean.Link
	}
	if in.Body.IsSet() {
		stored.Body = clean.Body
	}
	if in.Groups != nil {
		stored.Groups = clean.Groups
	}
	return !stored.readsLike(&before)
}

// Put adds a site's items to a board, and updates those whose keys are there. The actor is a moderator or an admin.
func (s *Service) Put(ctx context.Context, actor *identity.Caller, boardID string, items []*ItemInput) ([]*Article, error) {
	errMissing := board.ErrNotFound.At("board")
	rows, err := cleanItems(items)
	if err != nil {
		return nil, err
	}
	on, err := s.latestBoard(ctx, boardID, errMissing)
	if err != nil {
		return nil, err
	}
	newIDs := on.IDRange.NewIDs(len(rows))
	pick := func(tx *gorm.DB) ([]string, error) { return assignIDs(tx, on, rows, newIDs) }
	var refused error
	found, err := s.partition.Create(ctx, pick, func(hold *ledger.Holds[Row]) error {
		var added, changed []*Row
		for i, row := range rows {
			if stored := hold.Entities[row.Key()]; stored == nil {
				row.Poster, row.PostedAt = actor.ID, hold.At
				row.placeOn(on, actor)
				added = append(added, row)
			} else if items[i].applyTo(stored, row) {
				if refused = stored.refuseUnlock(actor); refused != nil {
					// Only a refusal releases a hold at once, so this one stands in for the real error.
					return errMissing
				}
				stored.EditedAt, changed = &hold.At, append(changed, stored)
			}
		}
		if err := cmp.Or(insert(hold.Tx, added, netip.Addr{}, nil), saveWording(hold.Tx, changed)); err != nil || len(added)+len(changed) == 0 {
			return err
		}
		hold.Last = event.Record(append(events(event.ArticlePosted, hold.At, added...), events(event.ArticleChanged, hold.At, changed...)...)...)
		return auditAction(actor, "articlesPut", on.ID, map[string]int{"added": len(added), "changed": len(changed)}).Record(hold.Tx, hold.At)
	})
	if err != nil {
		return nil, cmp.Or(refused, err)
	}
	articles, article := make([]*Article, len(rows)), sharingLookups(found.At)
	for i, row := range rows {
		articles[i] = article(found.Entities[row.Key()], on)
	}
	return articles, nil
}

// storedItems returns the id and the key of each of a board's articles that has the key of one of some rows.
func storedItems(db *gorm.DB, boardID string, rows []*Row) (stored []*Row, err error) {
	var keys []string
	for _, row := range rows {
		if row.ItemKey != nil {
			keys = append(keys, *row.ItemKey)
		}
	}
	if len(keys) > 0 {
		err = db.Select("id, item_key").Where("board_id = ? AND item_key IN ?", boardID, keys).Find(&stored).Error
	}
	return stored, err
}

// assignIDs gives each item the id of the article that has its key, or else a new one, and returns them all.
func assignIDs(tx *gorm.DB, on *board.Board, rows []*Row, newIDs func(highest int64) []int64) (ids []string, err error) {
	stored, err := storedItems(tx, on.ID, rows)
	if err != nil {
		return nil, err
	}
	byKey := make(map[string]int64, len(stored))
	for _, row := range stored {
		byKey[*row.ItemKey] = row.ID
	}
	highest, err := highestID(tx, on.IDRange)
	free := newIDs(highest)
	for _, row := range rows {
		if row.ID = byKey[*row.ItemKey]; row.ID == 0 {
			row.ID, free = free[0], free[1:]
		}
		ids = append(ids, row.Key())
	}
	return ids, err
}

// saveWording writes some edited articles in as many statements for a thousand as for one.
func saveWording(tx *gorm.DB, rows []*Row) error {
	if len(rows) == 0 {
		return nil
	}
	type wording struct {
		ArticleID                    int64
		NewTitle, NewLink, NewGroups string
		NewBody                      *string
	}
	edited := make(store.Rows[wording], len(rows))
	for i, row := range rows {
		edited[i] = wording{ArticleID: row.ID, NewTitle: row.Title, NewLink: row.Link, NewGroups: row.groupsJSON(), NewBody: row.Body}
	}
	if err := tx.Exec(`UPDATE articles SET title = new_title, link = new_link, group_names = new_groups, body = new_body, edited_at = ?
		FROM ? AS edited WHERE id = article_id`, rows[0].EditedAt, edited).Error; err != nil {
		return err
	}
	return refile(tx, rows...)
}
