package article

import (
	"cmp"
	"context"
	"net/netip"
	"reflect"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
)

func needsReview(on *board.Board, actor *identity.Caller) bool {
	return on.ReviewFirst && !actor.Has(identity.Moderator)
}

// latestBoard returns the board that a new article is for, with its latest rules.
func (s *Service) latestBoard(ctx context.Context, id string, missing error) (*board.Board, error) {
	if err := s.boards.Refresh(ctx); err != nil {
		return nil, err
	}
	on, err := s.boards.Get(ctx, id)
	if on == nil {
		return nil, cmp.Or(err, missing)
	}
	return on, nil
}

// placeOn gives a new article what its board decides.
func (r *Row) placeOn(on *board.Board, actor *identity.Caller) {
	r.BoardID, r.Anonymous, r.VotingEndsAt, r.Status = on.ID, on.Anonymous, on.VotingEnd(r.PostedAt), Open
	if needsReview(on, actor) {
		r.Status = Pending
	}
}

// Post adds an article with its poster's vote, and reports whether it is new or its key's repeat.
// A duplicate link is refused, with the article that has it.
func (s *Service) Post(ctx context.Context, actor *identity.Caller, address netip.Addr, in PostInput, key *string) (posted *Article, isNew bool, err error) {
	on, err := s.latestBoard(ctx, in.Board, board.ErrNotFound.At("input", "board"))
	if err != nil {
		return nil, false, err
	}
	row, err := in.toRow(actor, on, key)
	if err != nil {
		return nil, false, err
	}
	if in.Poster != nil {
		// The address is the admin's, and must not pass for the poster's.
		address = netip.Addr{}
	}
	var first, original *Row
	newIDs := on.IDRange.NewIDs(1)
	pick := func(tx *gorm.DB) (_ []string, err error) {
		if first, err = row.firstWithKey(tx); first != nil || err != nil {
			return nil, err
		}
		highest, err := highestID(tx, on.IDRange)
		row.ID = newIDs(highest)[0]
		return []string{row.Key()}, err
	}
	found, err := s.partition.Create(ctx, pick, func(hold *ledger.Holds[Row]) (err error) {
		row.PostedAt = hold.At
		if input.Set(&row.PostedAt, in.PostedAt); row.PostedAt > hold.At {
			return input.Invalid("input.postedAt", "is in the future")
		}
		row.placeOn(on, actor)
		known := linkIndex{}
		if err := known.load(hold.Tx, hold.At, row); err != nil {
			return err
		}
		if original = known.duplicateOf(row, hold.At); original != nil {
			return original.refuseLink().At("input", "link")
		}
		hold.Altered = ledger.ParticipantIDs(row.Key(), row.posterAsVoter())
		if err := insert(hold.Tx, []*Row{row}, address, func(*Row) int64 { return hold.RecordID(0) }); err != nil {
			return err
		}
		if in.PostedAt == nil {
			hold.Last = event.Record(events(event.ArticlePosted, hold.At, row)...)
		}
		return audit.Action{Actor: actor, Name: "articlePost", TargetID: row.Key(), Detail: in}.Record(hold.Tx, hold.At)
	})
	if first != nil && err == nil {
		posted, err = s.repeat(ctx, actor, row, first)
		return posted, false, err
	}
	posted, err = s.withDuplicate(ctx, actor, original, articleOf(found.Seen(row.Key()), on, actor), err)
	return posted, err == nil, err
}

// firstWithKey returns the article that the poster has made with this one's key, or nil.
func (r *Row) firstWithKey(db *gorm.DB) (*Row, error) {
	if r.IdempotencyKey == nil {
		return nil, nil
	}
	return anyRow(db.Select("id, input_digest").Where("poster = ? AND idempotency_key = ? AND poster_guest = ?", r.Poster, r.IdempotencyKey, r.PosterGuest))
}

func (s *Service) repeat(ctx context.Context, actor *identity.Caller, post, first *Row) (*Article, error) {
	if !reflect.DeepEqual(post.InputDigest, first.InputDigest) {
		return nil, feature.ErrKeyReused
	}
	article, err := s.get(ctx, actor, first.Key())
	if article == nil && err == nil {
		err = fault.Refuse(fault.NotFound, "the article that this idempotencyKey created has been removed").At("idempotencyKey")
	}
	return article, err
}
