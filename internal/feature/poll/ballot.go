package poll

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
)

// maxListReads stops a ballot whose poll names a list of voters that SQL does not have.
const maxListReads = 5

var errListDiffers = errors.New("the list of voters in SQL is not the one that the poll names; run ovation verify")

// Ballot is a request to cast one.
type Ballot struct {
	PollID    string
	Voter     journal.Voter
	Address   netip.Addr
	OptionIDs []string
	Key       *string
	// Replaces is the id of the ballot to withdraw in the same step, if any.
	Replaces *string
	// ByGuest is set for a provider's anonymous user too, whose Voter is a user.
	ByGuest bool
}

// Vote casts a ballot. The poll has that ballot in its counts, and is also returned with a refusal,
// unless the voter may not know of it.
func (s *Service) Vote(ctx context.Context, ballot Ballot) (*vote.Vote, *Poll, error) {
	var check input.Check
	command := journal.Command{Entity: ballot.PollID, Voter: ballot.Voter, Key: check.Key(ballot.Key), Address: ballot.Address}
	if err := check.Err(); err != nil {
		return nil, nil, err
	}
	if !random.IsID(ballot.PollID) {
		return nil, nil, errNotFound
	}
	old, err := s.findReplaced(ctx, ballot)
	if err != nil {
		return nil, nil, err
	}
	sent := detail{Choices: choices(ballot.OptionIDs), Guest: ballot.ByGuest, Replaces: old}
	outcome, err := s.send(ctx, command, sent)
	if err != nil {
		return nil, nil, err
	}
	poll := pollOf(outcome.Seen).shownTo(ctx)
	if poll != nil {
		poll.spent = new(outcome.Spent)
	}
	switch outcome.Refusal {
	case "":
		cast := &vote.Vote{ID: outcome.RecordID, Choices: sent.Choices, CastAt: outcome.At, Status: vote.Counted}
		if poll.BallotsPerVoter == 1 {
			poll.onlyBallot = cast
		}
		return cast, poll, nil
	case ledger.Repeated:
		first, err := s.repeats.First(ctx, s.sql, command, ballotsByKey)
		if err == nil && !sent.repeats(first) {
			return nil, poll, feature.ErrKeyReused
		}
		return first, poll, err
	}
	return nil, poll, refusal(fault.Reason(outcome.Refusal), poll, ballot)
}

// send tells Lua what this server's copy of the list of voters says. If Lua finds that copy missing or out of
// date, it reads the list and asks again.
func (s *Service) send(ctx context.Context, command journal.Command, sent detail) (ledger.Outcome[Row], error) {
	list := s.lists.kept(command.Entity)
	for range maxListReads {
		if list != nil {
			sent.List, sent.Unlisted = list.id, !list.has(command.Voter.ID)
		}
		outcome, err := s.partition.Do(ctx, command, sent)
		if err != nil || outcome.Refusal != "LIST_NEEDED" {
			return outcome, err
		}
		if list, err = s.lists.of(ctx, outcome.Entity); err != nil {
			return outcome, err
		}
	}
	return ledger.Outcome[Row]{}, fault.Outage(errListDiffers)
}

// repeats reports whether a request has the arguments that made a ballot.
func (d detail) repeats(first *vote.Vote) bool {
	if (d.Replaces == nil) != (first.Replaces == nil) || (d.Replaces != nil && d.Replaces.ID != *first.Replaces) {
		return false
	}
	return slices.Equal(sorted(first.Choices), sorted(d.Choices))
}

func sorted(choices string) []string { return slices.Sorted(strings.FieldsSeq(choices)) }

// choices returns "" for a list that no poll could accept. Lua refuses that, but only after it has
// looked at the voter's past.
func choices(optionIDs []string) string {
	if len(optionIDs) > maxOptions {
		return ""
	}
	for i, id := range optionIDs {
		if !random.IsID(id) || slices.Contains(optionIDs[:i], id) {
			return ""
		}
	}
	return strings.Join(optionIDs, " ")
}

func ballotsByKey(db *gorm.DB, wanted []feature.Keyed) (map[feature.Keyed]*vote.Vote, error) {
	var ballots []*vote.Vote
	err := vote.Ever(db, wanted).Where("found.idempotency_key = wanted.idempotency_key").Select("found.*").Scan(&ballots).Error
	byKey := map[feature.Keyed]*vote.Vote{}
	for _, ballot := range ballots {
		byKey[feature.Keyed{ParticipantID: ballot.ParticipantID(), IdempotencyKey: ballot.IdempotencyKey}] = ballot
	}
	return byKey, err
}
