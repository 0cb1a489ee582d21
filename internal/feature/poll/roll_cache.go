package poll

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/store"
)

// A server caches the versions that it has used last, in about 50 MB at most. With room for only a few,
// queries for the viewerBallotsLeft of old polls would have it read one version after another.
const (
	maxCachedBytes = 40 << 20
	maxCachedLists = 50000
	// These are about what the cache needs for each member, and more for a weight other than 1 or a proxy.
	bytesOfMember, bytesOfWeight, bytesOfProxy = 8, 32, 300
)

var voterSeed = maphash.MakeSeed()

// listCopy is a server's copy of a version of a roll or a list of voters. That never reaches Redis: the server looks the voter up
// in its copy, and Lua accepts the answer only if the copy has the id that the poll's head names.
type listCopy struct {
	id string
	// hashes are the members' ids', sorted. Their seed is secret, so a stranger matches one with a chance of about 1 in 10^15.
	hashes []uint64
	// weights has those other than 1, by hash.
	weights map[uint64]roll.Weight
	// proxyOf is by the member's id, and byProxy by the proxy's.
	proxyOf map[string]string
	byProxy map[string]roll.Members
}

func copyOf(version roll.Version) *listCopy {
	list := &listCopy{
		id: version.ID, hashes: make([]uint64, len(version.Members)),
		weights: map[uint64]roll.Weight{}, proxyOf: map[string]string{}, byProxy: map[string]roll.Members{},
	}
	for i, member := range version.Members {
		if list.hashes[i] = maphash.String(voterSeed, member.UserID); member.Weight != roll.One {
			list.weights[list.hashes[i]] = member.Weight
		}
		if proxy := member.ProxyID; proxy != nil {
			list.proxyOf[member.UserID], list.byProxy[*proxy] = *proxy, append(list.byProxy[*proxy], member)
		}
	}
	slices.Sort(list.hashes)
	return list
}

func (c *listCopy) bytes() int {
	return len(c.hashes)*bytesOfMember + len(c.weights)*bytesOfWeight + len(c.proxyOf)*bytesOfProxy
}

func (c *listCopy) has(userID string) bool {
	_, found := slices.BinarySearch(c.hashes, maphash.String(voterSeed, userID))
	return found
}

// weightOf returns a member's weight, and whether the list lets a ballot be cast for them: by a proxy, or with nil by themselves.
func (c *listCopy) weightOf(userID string, proxyID *string) (weight roll.Weight, mayCast bool) {
	weight = cmp.Or(c.weights[maphash.String(voterSeed, userID)], roll.One)
	if proxyID == nil {
		return weight, c.has(userID)
	}
	proxy, has := c.proxyOf[userID]
	return weight, has && proxy == *proxyID
}

// listCopies caches versions by their ids, so that the polls of one roll share a copy.
type listCopies struct {
	sql   *store.SQL
	reads coalesce.Group[struct{}, *listCopy]

	mu     sync.Mutex
	byID   *simplelru.LRU[string, *listCopy]
	ofPoll *simplelru.LRU[string, string]
	bytes  int
}

func newListCopies(sql *store.SQL) *listCopies {
	l := &listCopies{sql: sql}
	// These fail only for a size below 1.
	l.byID, _ = simplelru.NewLRU(maxCachedLists, func(_ string, dropped *listCopy) { l.bytes -= dropped.bytes() })
	l.ofPoll, _ = simplelru.NewLRU[string, string](maxCachedLists, nil)
	return l
}

// kept returns what this server last used for a poll, which may be out of date, or nil.
func (l *listCopies) kept(pollID string) *listCopy {
	l.mu.Lock()
	defer l.mu.Unlock()
	id, _ := l.ofPoll.Get(pollID)
	list, _ := l.byID.Get(id)
	return list
}

// of returns the version that a row names, or what has replaced that since. It is nil for a poll with none.
func (l *listCopies) of(ctx context.Context, row *Row) (*listCopy, error) {
	if row.VoterListID == nil {
		return nil, nil
	}
	if list := l.use(row.ID, *row.VoterListID); list != nil {
		return list, nil
	}
	return l.reads.Do(ctx, row.ID+*row.VoterListID, struct{}{}, func(ctx context.Context, _ []struct{}) (*listCopy, error) {
		// The read that these callers waited behind may have brought it.
		if list := l.use(row.ID, *row.VoterListID); list != nil {
			return list, nil
		}
		version, err := readVersion(ctx, l.sql, row)
		if err != nil || version.ID == "" {
			return nil, err
		}
		list := copyOf(version)
		l.keep(row.ID, list)
		return list, nil
	})
}

// use returns a version if it is cached, and notes that a poll has it.
func (l *listCopies) use(pollID, id string) *listCopy {
	l.mu.Lock()
	defer l.mu.Unlock()
	list, cached := l.byID.Get(id)
	if cached {
		l.ofPoll.Add(pollID, id)
	}
	return list
}

func (l *listCopies) keep(pollID string, list *listCopy) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// The poll's last version goes at once, since it may have an erased user's name. A poll that still has it reads it again.
	last, _ := l.ofPoll.Get(pollID)
	l.byID.Remove(last)
	l.byID.Remove(list.id)
	l.byID.Add(list.id, list)
	l.ofPoll.Add(pollID, list.id)
	for l.bytes += list.bytes(); l.bytes > maxCachedBytes; {
		l.byID.RemoveOldest()
	}
}

// findVersion reads the version that a poll has in SQL, which may be later than the one that the row names.
func findVersion(db *gorm.DB, row *Row) (version roll.Version, err error) {
	err = db.Find(&version, "id = (SELECT voter_list_id FROM polls WHERE id = ?)", row.ID).Error
	return version, err
}

func readVersion(ctx context.Context, sql *store.SQL, row *Row) (version roll.Version, err error) {
	err = sql.Read(ctx, func(db *gorm.DB) error {
		version, err = findVersion(db, row)
		return err
	})
	return version, err
}
