package poll

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/ban"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/ops/verify"
)

// The eligible are the members, and anyone else who has a counted ballot. Striking off someone who has voted leaves their ballot
// counted, so leaving them out would raise the turnout, even past 100%. For the same reason, whoever has voted keeps their ballot's weight.

// maxEligibleWeight keeps every sum of weights within the 14 digits that Lua writes exactly.
const maxEligibleWeight = 9_000_000_000 * roll.One

// ballotsOf returns the counted or voided ballots of some members. It takes no longer for a poll that a million others have voted in.
func (r *Row) ballotsOf(db *gorm.DB, members roll.Members, columns string) (ballots []*vote.Vote, err error) {
	if r.VoterCount+r.VoidedCount == 0 || len(members) == 0 {
		return nil, nil
	}
	wanted := make([]journal.ParticipantID, len(members))
	for i, member := range members {
		wanted[i] = journal.ParticipantID{Entity: r.ID, Voter: journal.Voter{ID: member.UserID}}
	}
	err = vote.Standing(db, wanted).Select("found.voter_id, status" + columns).Scan(&ballots).Error
	return ballots, err
}

// without returns the members who have no ballot with any of some statuses.
func (r *Row) without(db *gorm.DB, members roll.Members, statuses ...vote.Status) (roll.Members, error) {
	if r.VoterCount+r.VoidedCount == 0 {
		return slices.Clone(members), nil
	}
	halfErased, err := ban.FindHalfErased(db)
	if err != nil {
		return nil, err
	}
	var ballots []*vote.Vote
	if slices.ContainsFunc(members, func(member roll.Member) bool { return halfErased.StandInOf(member.UserID) != "" }) {
		// Such a member's ballot may be under their other id, and a stand-in cannot be turned back into an id to look up.
		err = db.Select("voter_id, status").Find(&ballots, "target_id = ? AND NOT guest", r.ID).Error
	} else {
		ballots, err = r.ballotsOf(db, members, "")
	}
	person := func(id string) string { return cmp.Or(halfErased.StandInOf(id), id) }
	voted := make(map[string]bool, len(ballots))
	for _, ballot := range ballots {
		if slices.Contains(statuses, ballot.Status) {
			voted[person(ballot.VoterID)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(members), func(member roll.Member) bool { return voted[person(member.UserID)] }), err
}

// countEligible sets the number and the weight of the eligible. The caller saves the row.
func (r *Row) countEligible(db *gorm.DB, members roll.Members) error {
	uncounted, err := r.without(db, members, vote.Counted)
	if r.EligibleCount, r.WeightOfEligible = new(r.VoterCount+len(uncounted)), 0; r.isWeighted() {
		r.WeightOfEligible = r.BallotWeight + uncounted.Weight()
	}
	if err == nil && r.WeightOfEligible > maxEligibleWeight {
		return fault.Refuse(fault.Invalid, "poll %s would have an eligible weight of %s, with the ballots that it has; the limit is %s",
			r.ID, r.WeightOfEligible.Decimal(), maxEligibleWeight.Decimal())
	}
	return err
}

// recountEligible is countEligible for the members that the poll has.
func (r *Row) recountEligible(db *gorm.DB) error {
	version, err := roll.FindVersion(db, r.VoterListID)
	if err != nil || r.VoterListID == nil {
		return err
	}
	return r.countEligible(db, version.Members)
}

func (r *Row) verifyList(db *gorm.DB, run *verify.Run) error {
	if r.VoterListID == nil {
		return nil
	}
	var eligible int
	input.Set(&eligible, r.EligibleCount)
	recounted := *r
	if err := recounted.recountEligible(db); err != nil {
		return err
	}
	run.Counter("poll "+r.ID+": eligible voters", eligible, *recounted.EligibleCount)
	run.Counter("poll "+r.ID+": eligible weight in ten-thousandths", int(r.WeightOfEligible), int(recounted.WeightOfEligible))
	return nil
}

// NonVoters returns a page of the members who have no ballot, or nil if anyone may vote. One whose ballot is voided can cast no other, and is left out.
func (s *Service) NonVoters(ctx context.Context, poll *Poll, search *string, request page.Request) (*page.Connection[*roll.Member], error) {
	if poll.VoterListID == nil {
		return nil, nil
	}
	var members roll.Members
	if err := s.sql.Read(ctx, func(db *gorm.DB) error {
		version, err := findVersion(db, poll.Row)
		if err == nil {
			members, err = poll.without(db, version.Members, vote.Counted, vote.Voided)
		}
		return err
	}); err != nil {
		return nil, err
	}
	for i := range members {
		members[i].Weight = poll.weigh(1, members[i].Weight)
	}
	return members.Page(ctx, search, request)
}
