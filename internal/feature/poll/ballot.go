package poll

import (
	"context"
	"errors"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
)

const (
	// maxListReads stops a ballot whose poll names a list of voters that SQL does not have.
	maxListReads = 5
	// minSecretKey keeps anyone who can make a voter's token from guessing the key, whose repeat returns the receipt.
	minSecretKey  = 20
	receiptLength = 16
	// proxyKeyPrefix keeps a proxy's keys apart from those of the member, under whose id both are stored.
	proxyKeyPrefix = "by proxy:"
)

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
	// Proxy is the sender, if that is not the Voter.
	Proxy *string
	// VoterIsBanned bars a member although the sender's own token has passed the check for bans.
	VoterIsBanned bool
}

// Vote casts a ballot. The poll has that ballot in its counts, and is also returned with a refusal,
// unless the voter may not know of it.
func (s *Service) Vote(ctx context.Context, ballot Ballot) (*vote.Vote, *Poll, error) {
	command, err := ballot.command()
	if err != nil {
		return nil, nil, err
	}
	sent := &detail{Choices: choices(ballot.OptionIDs), Guest: ballot.ByGuest, Proxy: ballot.Proxy}
	if sent.Replaces, err = s.findReplaced(ctx, ballot); err != nil {
		return nil, nil, err
	}
	outcome, err := s.send(ctx, ballot, command, sent)
	if err != nil {
		return nil, nil, err
	}
	poll := pollOf(outcome.Seen).shownTo(ctx)
	if poll != nil && ballot.Proxy == nil {
		poll.spent = new(outcome.Spent)
	}
	switch outcome.Refusal {
	case "":
		cast := &vote.Vote{ID: outcome.RecordID, Choices: sent.Choices, CastAt: outcome.At, Status: vote.Counted}
		if poll.isWeighted() {
			if cast.Weight = &sent.Weight; sent.Replaces != nil {
				cast.Weight = sent.Replaces.Weight
			}
		}
		if poll.BallotsPerVoter == 1 && ballot.Proxy == nil {
			poll.onlyBallot = cast
		}
		if poll.Secret {
			cast.Choices = vote.Undisclosed
			return withReceipt(cast, sent.Receipt), poll, nil
		}
		return cast, poll, nil
	case ledger.Repeated:
		first, err := s.firstAnswer(ctx, command, sent)
		return first, poll, err
	}
	return nil, poll, refusal(fault.Reason(outcome.Refusal), poll, ballot)
}

func (b Ballot) command() (journal.Command, error) {
	var check input.Check
	command := journal.Command{Entity: b.PollID, Voter: b.Voter, Key: check.Key(b.Key), Address: b.Address}
	if b.Proxy != nil {
		check.Exact("onBehalfOf", b.Voter.ID, input.MaxUserID)
	}
	if b.Proxy != nil && b.Key != nil {
		command.Key = proxyKeyPrefix + command.Key
	}
	if check.Err() == nil && !random.IsID(b.PollID) {
		return command, errNotFound
	}
	return command, check.Err()
}

// send tells Lua what this server's copy of the list of voters says. If Lua finds that copy missing or out of
// date, it reads the list and asks again.
func (s *Service) send(ctx context.Context, ballot Ballot, command journal.Command, sent *detail) (ledger.Outcome[Row], error) {
	list := s.lists.kept(command.Entity)
	for range maxListReads {
		if list != nil {
			sent.lookUp(ballot, list)
		}
		outcome, err := s.partition.Do(ctx, command, *sent)
		if err != nil || outcome.Refusal != "LIST_NEEDED" {
			return outcome, err
		}
		if list, err = s.lists.of(ctx, outcome.Entity); err != nil {
			return outcome, err
		}
	}
	return ledger.Outcome[Row]{}, fault.Outage(errListDiffers)
}

func (d *detail) lookUp(ballot Ballot, list *listCopy) {
	weight, mayCast := list.weightOf(ballot.Voter.ID, ballot.Proxy)
	switch d.List, d.Weight, d.Barred = list.id, weight, ""; {
	case !mayCast || ballot.ByGuest:
		d.Barred = fault.NotEligible
	case ballot.VoterIsBanned:
		d.Barred = fault.Banned
	case ballot.Key == nil || utf8.RuneCountInString(*ballot.Key) >= minSecretKey:
		// Only Lua knows whether the poll is secret, and it drops the receipt if not.
		d.Receipt = random.Code(receiptLength)
	}
}

// firstAnswer returns the ballot that a command's key has made before.
func (s *Service) firstAnswer(ctx context.Context, command journal.Command, sent *detail) (*vote.Vote, error) {
	first, err := s.repeats.First(ctx, s.sql, command, ballotsByKey)
	switch {
	case err != nil:
		return nil, err
	case sent.Proxy != nil && !reflect.DeepEqual(first.CastBy, sent.Proxy):
		return nil, errNotProxy
	case sent.Proxy == nil && first.CastBy != nil, !sent.repeats(first):
		return nil, feature.ErrKeyReused
	case first.Secret != nil:
		receipt, _, _ := strings.Cut(*first.Secret, " ")
		return withReceipt(first, receipt), nil
	}
	return first, nil
}

// withReceipt returns a copy, since others may share the ballot.
func withReceipt(ballot *vote.Vote, receipt string) *vote.Vote {
	own := *ballot
	own.Receipt = &receipt
	return &own
}

// repeats reports whether a request has the arguments that made a ballot.
func (d *detail) repeats(first *vote.Vote) bool {
	if (d.Replaces == nil) != (first.Replaces == nil) || (d.Replaces != nil && d.Replaces.ID != *first.Replaces) {
		return false
	}
	// A CONFLICT would let a caller test guesses at a secret ballot's choices.
	return first.Choices == vote.Undisclosed || slices.Equal(sorted(first.Choices), sorted(d.Choices))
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
