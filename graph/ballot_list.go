package graph

import (
	"cmp"
	"context"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/feature/poll"
)

const cachedBallotLists = 4

// BallotList returns a closed secret poll's list as CSV, if the caller may see its result.
// A whole hall asks for one as its poll closes, and it never changes, so it is cached by its digest.
func (a *API) BallotList(ctx context.Context, id string) ([]byte, error) {
	found, err := query{a.resolver}.Poll(ctx, id)
	switch {
	case found == nil:
		return nil, cmp.Or[error](err, fault.Refuse(fault.NotFound, "there is no such poll"))
	case !found.Secret:
		return nil, fault.Refuse(fault.NotFound, "only a secret poll has a list of receipts")
	case found.BallotsDigest == nil:
		return nil, fault.New(fault.Forbidden, "nobody may see the ballots before the poll closes")
	}
	if visible, err := (pollFields{a.resolver}).resultsVisible(ctx, found); !visible {
		return nil, cmp.Or[error](err, fault.New(fault.Forbidden, "this poll's results are hidden"))
	}
	if list, cached := a.ballotLists.Get(*found.BallotsDigest); cached {
		return list, nil
	}
	return a.ballotListReads.Do(ctx, *found.BallotsDigest, found, a.readBallotList)
}

func (a *API) readBallotList(ctx context.Context, same []*poll.Poll) ([]byte, error) {
	digest := *same[0].BallotsDigest
	// These callers may have waited behind a read that has filled the cache.
	if list, cached := a.ballotLists.Get(digest); cached {
		return list, nil
	}
	table, err := a.services.Polls.SealedBallots(ctx, same[0])
	if err != nil {
		return nil, err
	}
	list, err := table.CSV()
	if err == nil {
		a.ballotLists.Add(digest, list)
	}
	return list, err
}
