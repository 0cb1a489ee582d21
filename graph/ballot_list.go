package graph

import (
	"cmp"
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/feature/poll"
)

const cachedBallotLists = 4

// BallotLists serves the lists of sealed polls. A whole hall asks for one as its poll closes, and it never changes, so it is cached by its digest.
type BallotLists struct {
	*resolver
	cache *lru.Cache[string, []byte]
	reads coalesce.Group[*poll.Poll, []byte]
}

// BallotLists returns them with an empty cache.
func (a *API) BallotLists() *BallotLists {
	cache, _ := lru.New[string, []byte](cachedBallotLists)
	return &BallotLists{resolver: a.resolver, cache: cache}
}

// CSV returns a closed secret poll's list, if the caller may see its result.
func (b *BallotLists) CSV(ctx context.Context, id string) ([]byte, error) {
	found, err := query{b.resolver}.Poll(ctx, id)
	switch {
	case found == nil:
		return nil, cmp.Or[error](err, fault.Refuse(fault.NotFound, "there is no such poll"))
	case !found.Secret:
		return nil, fault.Refuse(fault.NotFound, "only a secret poll has a list of receipts")
	case found.BallotsDigest == nil:
		return nil, fault.New(fault.Forbidden, "nobody may see the ballots before the poll closes")
	}
	if visible, err := (pollFields{b.resolver}).resultsVisible(ctx, found); !visible {
		return nil, cmp.Or[error](err, fault.New(fault.Forbidden, "this poll's results are hidden"))
	}
	if list, cached := b.cache.Get(*found.BallotsDigest); cached {
		return list, nil
	}
	return b.reads.Do(ctx, *found.BallotsDigest, found, b.read)
}

func (b *BallotLists) read(ctx context.Context, same []*poll.Poll) ([]byte, error) {
	digest := *same[0].BallotsDigest
	// These callers may have waited behind a read that has filled the cache.
	if list, cached := b.cache.Get(digest); cached {
		return list, nil
	}
	table, err := b.services.Polls.SealedBallots(ctx, same[0])
	if err != nil {
		return nil, err
	}
	list, err := table.CSV()
	if err == nil {
		b.cache.Add(digest, list)
	}
	return list, err
}
