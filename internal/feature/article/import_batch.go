package article

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/ban"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/identity/pseudonym"
)

var (
	errFuture       = errors.New("posted_at is in the future")
	errNoLink       = errors.New("link must not be blank")
	errErasedPoster = errors.New("poster is a user who was erased")
)

// importBatch is the rows that one transaction takes.
type importBatch struct {
	job    *Import
	rows   []importedRow
	newIDs func(highest int64) []int64
	// readable has the articles of the rows that could be read, and admitted those of them that are to be added.
	readable, admitted []*Row
}

// judge decides each row, and gives ids to those that it admits. It may be called again, if its transaction is.
// known starts with any articles that count although db lacks them, as in a dry run, and highest is the last of their ids.
func (b *importBatch) judge(db *gorm.DB, now clock.Time, known linkIndex, highest int64) error {
	b.admitted = nil
	// The rules are read for each batch, since the board may be made anonymous during a long import.
	on, err := b.job.findBoard(db)
	if err != nil {
		return err
	}
	stored, err := highestID(db, on.IDRange)
	if err != nil {
		return err
	}
	ids := b.newIDs(max(highest, stored))
	erased, err := b.resolvePosters(db)
	if err != nil {
		return err
	}
	if err := b.loadKnown(db, now, known); err != nil {
		return err
	}
	misread, err := b.job.earlier.find(db, b.rows)
	if err != nil {
		return err
	}
	for i := range b.rows {
		row := &b.rows[i]
		if row.article == nil {
			continue
		}
		row.article.VotingEndsAt, row.article.Anonymous = on.VotingEnd(row.article.PostedAt), row.article.Anonymous || on.Anonymous
		if row.known, row.refusal = judgeOne(row.article, on, known, erased, now); misread[row.line] {
			row.known, row.refusal = true, nil
		} else if !row.known && row.refusal == nil {
			// An article whose voting has ended is stored as settled. Otherwise the sweep would take a hold to settle each one.
			row.article.ID, row.article.Settled = ids[len(b.admitted)], row.article.VotingEndsAt <= now
			b.admitted = append(b.admitted, row.article)
			known.add(row.article)
		}
	}
	return nil
}

// loadKnown adds the articles that have one of the batch's links or keys.
func (b *importBatch) loadKnown(db *gorm.DB, now clock.Time, known linkIndex) error {
	items, err := storedItems(db, b.readable[0].BoardID, b.readable)
	known.add(items...)
	return cmp.Or(err, known.load(db, now, b.readable...))
}

func judgeOne(article *Row, on *board.Board, known linkIndex, erased map[string]bool, now clock.Time) (there bool, refusal error) {
	switch {
	case erased[article.Poster]:
		return false, errErasedPoster
	case article.PostedAt > now:
		return false, errFuture
	case article.ItemKey != nil:
		return known[itemPrefix+*article.ItemKey] != nil, nil
	case article.Link == "" && on.RequireLink:
		return false, errNoLink
	}
	for _, other := range known[article.LinkDigest] {
		// A removed one counts too, or a second run would bring back what was removed since the first.
		if other.PostedAt == article.PostedAt && other.Poster == article.Poster {
			return true, nil
		}
	}
	if article.VotingEndsAt <= now {
		// A file's rows may come in any order, so an open article with the link does not keep an older, closed one out.
		known = linkIndex{article.LinkDigest: slices.DeleteFunc(slices.Clone(known[article.LinkDigest]), func(other *Row) bool {
			return !gone(other) && other.PostedAt != article.PostedAt
		})}
	}
	if original := known.duplicateOf(article, now); original != nil {
		return false, fmt.Errorf("link is a duplicate: %w", original.refuseLink())
	}
	return false, nil
}

// resolvePosters replaces pseudonyms by their owners, and returns the posters who were erased.
func (b *importBatch) resolvePosters(db *gorm.DB) (map[string]bool, error) {
	posters := make([]string, len(b.readable))
	for i, article := range b.readable {
		if pseudonym.Is(article.Poster) {
			owner, err := pseudonym.Owner(db, article.Poster)
			if err != nil {
				return nil, err
			}
			article.Poster = cmp.Or(owner, article.Poster)
		}
		posters[i] = article.Poster
	}
	return ban.Erased(db, posters...)
}

// pick judges the batch under the lock that every post takes, and returns the new ids.
func (b *importBatch) pick(tx *gorm.DB, now clock.Time) (ids []string, err error) {
	err = b.judge(tx, now, linkIndex{}, 0)
	for _, article := range b.admitted {
		ids = append(ids, article.Key())
	}
	return ids, err
}

func (b *importBatch) insert(tx *gorm.DB) error {
	return insert(tx, b.admitted, netip.Addr{}, importedVoteID)
}

// importedVoteID makes a vote's id without the journal, which an import beside an embedded server cannot reach.
// It is unique because the journal's ids are positive, and end in their partition's digit, which is never 0.
func importedVoteID(article *Row) int64 {
	if article.BoardID == board.Main {
		return article.ID * 10
	}
	// Another board's ids have no room for one more digit.
	return -article.ID
}
