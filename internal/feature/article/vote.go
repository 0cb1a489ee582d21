package article

import (
	"context"
	"net/netip"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
)

var refusals = map[fault.Reason]*fault.Refusal{
	fault.NotFound:      errNotFound,
	fault.OwnArticle:    fault.Refuse(fault.OwnArticle, "your vote on your own article is counted already, and stays"),
	fault.AlreadyVoted:  fault.Refuse(fault.AlreadyVoted, "you have already voted on this article"),
	fault.NotVoted:      fault.Refuse(fault.NotVoted, "you have no counted vote on this article"),
	fault.VotingNotOpen: fault.Refuse(fault.VotingNotOpen, "this article takes no votes until a moderator opens it"),
	fault.VotingClosed:  fault.Refuse(fault.VotingClosed, "voting on this article has ended"),
}

// Vote counts a caller's vote. The article is also returned with a refusal.
func (s *Service) Vote(ctx context.Context, caller *identity.Caller, id string, address netip.Addr) (*Article, error) {
	return s.send(ctx, caller, journal.Command{Entity: id, Voter: vote.VoterOf(caller), Address: address}, detail{})
}

// Unvote takes a caller's vote back.
func (s *Service) Unvote(ctx context.Context, caller *identity.Caller, id string) (*Article, error) {
	return s.send(ctx, caller, journal.Command{Entity: id, Voter: vote.VoterOf(caller)}, detail{Withdraw: true})
}

func (s *Service) send(ctx context.Context, caller *identity.Caller, command journal.Command, action detail) (*Article, error) {
	on, err := s.boardOf(ctx, command.Entity)
	if err != nil {
		return nil, err
	}
	if err := on.Admit(caller, on.WhoVotes, "vote"); err != nil {
		return nil, err
	}
	outcome, err := s.partition.Do(ctx, command, action)
	if err != nil {
		return nil, err
	}
	article := articleOf(outcome.Seen, on, caller)
	if article == nil && outcome.Refusal == string(fault.VotingNotOpen) {
		return nil, errNotFound
	}
	if refusal, known := refusals[fault.Reason(outcome.Refusal)]; known {
		return article, refusal
	}
	if outcome.Refusal != "" {
		return nil, ledger.UnknownRefusal(outcome.Refusal)
	}
	article.callerHasVoted = new(!action.Withdraw)
	return article, nil
}

// HasVoted reports whether the caller has a vote on an article, voided or not. It asks SQL, because a vote that is
// only in Redis may still be lost, and a client that had been told of it would not send it again.
func (s *Service) HasVoted(ctx context.Context, caller journal.Voter, article *Article) (bool, error) {
	if article.callerHasVoted != nil {
		return *article.callerHasVoted, nil
	}
	status, err := s.VoteStatus(ctx, caller, article)
	return status != nil, err
}

// VoteStatus returns whether the caller's vote on an article is counted or voided, or nil if they have none.
func (s *Service) VoteStatus(ctx context.Context, caller journal.Voter, article *Article) (*vote.Status, error) {
	return article.voted.Get(article.Key(), func(ids []string) (map[string]*vote.Status, error) {
		votes, err := s.votes.Of(ctx, s.sql, caller, ids)
		voted := make(map[string]*vote.Status, len(votes))
		for _, cast := range votes {
			voted[cast.TargetID] = &cast.Status
		}
		return voted, err
	})
}
