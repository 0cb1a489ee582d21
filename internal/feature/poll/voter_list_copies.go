package poll

import (
	"context"
	"hash/maphash"
	"slices"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/store"
)

// A server keeps the lists that it has used last, in about 50 MB at most. With room for only a few,
// queries for the viewerBallotsLeft of old polls would have it read one list after another.
const (
	maxCopiedVoters = 500 * maxListedVoters
	maxCopiedLists  = 50000
)

var voterSeed = maphash.MakeSeed()

// listCopy is a server's copy of a list of voters. A list never reaches Redis: the server looks the voter up
// in its copy, and Lua accepts that answer only if the copy has the id that the poll's head names.
type listCopy struct {
	id string
	// hashes are sorted. Their seed is secret, so a stranger matches one with a chance of about 1 in 10^15.
	hashes []uint64
}

func (c *listCopy) has(userID string) bool {
	_, found := slices.BinarySearch(c.hashes, maphash.String(voterSeed, userID))
	return found
}

// weightOf returns a member's weight, and whether the list lets a ballot be cast for them: by a proxy, or with nil by themselves.
func (c *listCopy) weightOf(userID string, proxyID *string) (weight roll.Weight, mayCast bool) {
	return roll.One, proxyID == nil && c.has(userID)
}

// listCopies has copies by poll.
type listCopies struct {
	sql   *store.SQL
	reads coalesce.Group[struct{}, *listCopy]

	mu     sync.Mutex
	byPoll *simplelru.LRU[string, *listCopy]
	voters int
}

func newListCopies(sql *store.SQL) *listCopies {
	l := &listCopies{sql: sql}
	// This fails only for a size below 1.
	l.byPoll, _ = simplelru.NewLRU(maxCopiedLists, func(_ string, dropped *listCopy) { l.voters -= len(dropped.hashes) })
	return l
}

// kept returns what this server has for a poll, which may be out of date, or nil.
func (l *listCopies) kept(pollID string) *listCopy {
	l.mu.Lock()
	defer l.mu.Unlock()
	list, _ := l.byPoll.Get(pollID)
	return list
}

// of returns the list that a row names, or what has replaced that since. It is nil for a poll with none.
func (l *listCopies) of(ctx context.Context, row *Row) (*listCopy, error) {
	if row.VoterListID == nil {
		return nil, nil
	}
	wanted := *row.VoterListID
	if list := l.kept(row.ID); list != nil && list.id == wanted {
		return list, nil
	}
	return l.reads.Do(ctx, wanted, struct{}{}, func(ctx context.Context, _ []struct{}) (*listCopy, error) {
		// The read that these callers waited behind may have brought it.
		if list := l.kept(row.ID); list != nil && list.id == wanted {
			return list, nil
		}
		stored, err := readVoterList(ctx, l.sql, row.ID)
		if err != nil || stored.ListID == "" {
			return nil, err
		}
		return l.keep(stored), nil
	})
}

func (l *listCopies) keep(stored voterList) *listCopy {
	list := &listCopy{id: stored.ListID, hashes: make([]uint64, len(stored.VoterIDs))}
	for i, id := range stored.VoterIDs {
		list.hashes[i] = maphash.String(voterSeed, id)
	}
	slices.Sort(list.hashes)

	l.mu.Lock()
	defer l.mu.Unlock()
	l.byPoll.Remove(stored.PollID)
	l.byPoll.Add(stored.PollID, list)
	for l.voters += len(list.hashes); l.voters > maxCopiedVoters; {
		l.byPoll.RemoveOldest()
	}
	return list
}
