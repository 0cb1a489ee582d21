package article

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/store"
)

// linkIndex holds, by the digest of their link, the articles of one board that a new one might duplicate.
type linkIndex map[string][]*Row

// itemPrefix keeps items' keys apart from the digests in a linkIndex.
const itemPrefix = "key "

// load adds the articles that share a link with one of posts, and either were posted at the same time or still take votes.
// Those are two queries: a single one would read all of a link's articles for each post, and an import may repeat a link thousands of times.
func (index linkIndex) load(db *gorm.DB, now clock.Time, posts ...*Row) error {
	type linkAt struct {
		Board, Digest string
		At            clock.Time
	}
	var posted, current []linkAt
	for _, row := range posts {
		if row.LinkDigest != "" {
			posted = append(posted, linkAt{row.BoardID, row.LinkDigest, row.PostedAt})
		}
		// A text is never a duplicate, so the open articles that have the same one are not read.
		if row.LinkDigest != "" && row.Link != "" {
			current = append(current, linkAt{row.BoardID, row.LinkDigest, now})
		}
	}
	for _, search := range []struct {
		wanted    []linkAt
		condition string
	}{{posted, "found.posted_at = wanted.at"}, {current, "found.voting_ends_at > wanted.at"}} {
		if len(search.wanted) == 0 {
			continue
		}
		var found []*Row
		if err := store.Lookup(db, ledger.Distinct(search.wanted), "articles", "found.link_digest = wanted.digest AND found.board_id || '' = wanted.board AND "+search.condition).
			Select("id, status, link_digest, poster, posted_at, voting_ends_at, settled, removed_at, removed_by, locked_by").Find(&found).Error; err != nil {
			return err
		}
		index.add(found...)
	}
	return nil
}

func (index linkIndex) add(rows ...*Row) {
	for _, row := range rows {
		if row.ItemKey != nil {
			index[itemPrefix+*row.ItemKey] = []*Row{row}
		} else {
			index[row.LinkDigest] = append(index[row.LinkDigest], row)
		}
	}
}

// duplicateOf returns the article that keeps a post's link from being posted, or nil. That is an open article or, failing
// that, one that was removed after a moderator's act and whose voting has not ended.
func (index linkIndex) duplicateOf(post *Row, now clock.Time) (removed *Row) {
	if post.Link == "" {
		return nil
	}
	for _, other := range index[post.LinkDigest] {
		// The same link at the same time is the same article, so an admin can safely repeat the post of an old one.
		if !gone(other) && (!other.Settled && other.VotingEndsAt > now || other.PostedAt == post.PostedAt) {
			return other
		}
		if gone(other) && (other.takenDown() || other.Locked()) && other.VotingEndsAt > now {
			removed = other
		}
	}
	return removed
}

// postedAgain returns the article that keeps this removed one from being restored, or nil: another with its link.
// A moderator is also stopped by one that an admin has removed, since the restore would undo the admin's act.
func (r *Row) postedAgain(db *gorm.DB, now clock.Time, actor *identity.Caller) (*Row, error) {
	if r.Link == "" || r.LinkDigest == "" {
		return nil, nil
	}
	db = db.Where("board_id || '' = ? AND link_digest = ?", r.BoardID, r.LinkDigest).Session(&gorm.Session{})
	found, err := anyRow(present(db).Where("posted_at >= ? OR posted_at = ? OR (? AND NOT settled AND voting_ends_at > ?)", r.RemovedAt, r.PostedAt, r.VotingEndsAt > now, now))
	if found != nil || err != nil || actor.Has(identity.Admin) {
		return found, err
	}
	return anyRow(db.Where("removed_by = ? AND voting_ends_at > ?", AsAdmin, now))
}

// refuseLink is the refusal of another article with this one's link.
func (r *Row) refuseLink() *fault.Refusal {
	if gone(r) {
		return fault.Refuse(fault.DuplicateLink, "an article with this link was removed, and the link stays out until %s", r.VotingEndsAt)
	}
	if r.Status == Pending {
		return fault.Refuse(fault.DuplicateLink, "an article with this link is waiting for a moderator")
	}
	return fault.Refuse(fault.DuplicateLink, "article %d already has this link", r.ID)
}

// withDuplicate returns the changed article. If the change was refused as a duplicate, it returns the article that has the link,
// provided that the actor may see it.
func (s *Service) withDuplicate(ctx context.Context, actor *identity.Caller, original *Row, changed *Article, err error) (*Article, error) {
	if original == nil || fault.AsRefusal(err) == nil {
		return changed, err
	}
	duplicate, readErr := s.get(ctx, actor, original.Key())
	return duplicate, cmp.Or(readErr, err)
}
