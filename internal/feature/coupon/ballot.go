package coupon

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

func (c *call) guest() journal.Voter { return journal.Voter{ID: c.guestID, Guest: true} }

// voters returns those whose ballot in a poll could unlock the coupon for the call.
func (c *call) voters(pollID string) []journal.MemberID {
	return ledger.MemberIDs(pollID, c.Voter, c.guest())
}

// prove only notes, for Lua, what SQL says of the ballot that the coupon needs. Lua refuses, once it has looked for an
// earlier claim: a repeat must get its first answer even if the ballot has been voided since.
func (c *call) prove(pollID string, voters ledger.Members) {
	hasBallot := func(voter journal.Voter) bool {
		return voters[journal.MemberID{Entity: pollID, Voter: voter}].Counted > 0
	}
	switch {
	case hasBallot(c.Voter):
	case hasBallot(c.guest()):
		c.Other, c.proof.UserDigest = new(c.guest()), journal.Digest(c.Voter.ID)
	default:
		c.proof.LacksBallot = true
	}
}

// proveAll is prove for calls whose coupons have been read, in one query.
func (s *Service) proveAll(ctx context.Context, calls []*call) error {
	var proving []*call
	var wanted []journal.MemberID
	for _, c := range calls {
		if c.Other, c.proof = nil, (detail{}); c.coupon != nil && c.coupon.RequiresBallot() {
			proving, wanted = append(proving, c), append(wanted, c.voters(*c.coupon.RequiresPollID)...)
		}
	}
	if len(proving) == 0 {
		return nil
	}
	voters, err := s.polls.Members(ctx, wanted)
	for _, c := range proving {
		c.prove(*c.coupon.RequiresPollID, voters)
	}
	return err
}

// requiredPoll reads the coupons that it does not remember in one query for all who ask at once.
func (s *Service) requiredPoll(ctx context.Context, id string) (pollID *string, exists bool, err error) {
	if pollID, known := s.requiredPolls.Get(id); known {
		return pollID, true, nil
	}
	required, err := s.requirements.Do(ctx, "", id, func(ctx context.Context, ids []string) (map[string]*string, error) {
		required := map[string]*string{}
		for some := range slices.Chunk(ledger.Distinct(ids), store.IDsPerStatement) {
			var rows []Row
			if err := s.sql.ForVotes().Read(ctx, func(db *gorm.DB) error { return db.Select("id, requires_poll_id").Find(&rows, "id IN ?", some).Error }); err != nil {
				return nil, err
			}
			for _, row := range rows {
				required[row.ID] = row.RequiresPollID
				s.requiredPolls.Add(row.ID, row.RequiresPollID)
			}
		}
		return required, nil
	})
	pollID, exists = required[id]
	return pollID, exists, err
}
