package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/internal/feature/ban"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/live"
)

func (m mutation) PollVote(ctx context.Context, id string, optionIDs []string, key, replaces, onBehalfOf *string) (*generated.BallotPayload, error) {
	caller, err := m.participant(identity.RequireVoter(ctx))
	if err != nil {
		refusals, err := userErrors(err)
		return &generated.BallotPayload{UserErrors: refusals}, err
	}
	request := poll.Ballot{
		PollID: id, Voter: vote.VoterOf(caller), ByGuest: caller.Guest, Address: identity.Address(ctx), OptionIDs: optionIDs, Key: key, Replaces: replaces,
	}
	if onBehalfOf != nil {
		request.Voter, request.Proxy = journal.Voter{ID: *onBehalfOf}, &caller.ID
		// The caller is left out, since a member's ban holds even if their proxy is an admin.
		request.VoterIsBanned = m.services.Bans.Check(nil, *onBehalfOf) != nil
	}
	// An erased member is banned for good, and is on the roll under a stand-in, which no ban names.
	request.VoterIsBanned = request.VoterIsBanned || ban.IsStandIn(request.Voter.ID)
	ballot, counts, err := m.services.Polls.Vote(ctx, request)
	refusals, err := userErrors(err)
	return &generated.BallotPayload{Ballot: ballot, Poll: counts, UserErrors: refusals}, err
}

func (p pollFields) Options(ctx context.Context, of *poll.Poll) ([]*poll.Result, error) {
	visible, err := p.resultsVisible(ctx, of)
	return of.Results(visible), err
}

// resultsVisible asks who the caller is only as a last resort, since that ends a shared execution.
func (p pollFields) resultsVisible(ctx context.Context, of *poll.Poll) (bool, error) {
	switch {
	case of.ResultsArePublic() || identity.SeesHiddenCounts(ctx):
		return true, nil
	case !of.ResultsNeedBallot():
		return false, nil
	}
	if passed, known := live.Passed(ctx, of.ID); known {
		return passed, nil
	}
	caller := identity.Identify(ctx)
	if caller == nil {
		return false, nil
	}
	spent, err := p.services.Polls.SpentBy(ctx, vote.VoterOf(caller), of)
	return spent > 0, err
}

func (p pollFields) ViewerBallots(ctx context.Context, of *poll.Poll) ([]*vote.Vote, error) {
	caller := identity.Identify(ctx)
	if caller == nil {
		return nil, nil
	}
	return p.services.Polls.BallotsOf(ctx, vote.VoterOf(caller), of)
}

func (p pollFields) ViewerBallot(ctx context.Context, of *poll.Poll) (*vote.Vote, error) {
	ballots, err := p.ViewerBallots(ctx, of)
	if len(ballots) == 0 {
		return nil, err
	}
	return ballots[len(ballots)-1], err
}

func (p pollFields) ViewerBallotsLeft(ctx context.Context, of *poll.Poll) (int, error) {
	caller := identity.Identify(ctx)
	if !takesPart(caller) || (caller.Guest && !of.AllowGuests) {
		return 0, nil
	}
	if eligible, err := p.services.Polls.IsEligible(ctx, of, caller.ID); !eligible || err != nil {
		return 0, err
	}
	spent, err := p.services.Polls.SpentBy(ctx, vote.VoterOf(caller), of)
	return of.BallotsPerVoter - spent, err
}

func (s subscription) LivePoll(ctx context.Context, id string) (<-chan *poll.Poll, error) {
	live.Follow(ctx, poll.Topic(id))
	watched, err := s.services.Polls.Get(ctx, id)
	s.gateResults(ctx, watched)
	return live.Once(watched, err)
}

// gateResults splits the watchers of a poll whose counts only its voters may see, so that each half still shares an execution.
func (s subscription) gateResults(ctx context.Context, watched *poll.Poll) {
	if watched != nil && watched.ResultsNeedBallot() && !identity.SeesHiddenCounts(ctx) {
		live.Gate(ctx, watched.ID, s.whoHasVoted(watched.ID))
	}
}

func (s subscription) whoHasVoted(pollID string) live.Lookup {
	return func(ctx context.Context, callers []*identity.Caller) ([]bool, error) {
		voters, voted := make([]journal.ParticipantID, len(callers)), make([]bool, len(callers))
		for i, caller := range callers {
			voters[i] = journal.ParticipantID{Entity: pollID, Voter: vote.VoterOf(caller)}
		}
		participants, err := s.services.Polls.Participants(ctx, voters)
		for i, voter := range voters {
			voted[i] = participants[voter].Spent > 0
		}
		return voted, err
	}
}
