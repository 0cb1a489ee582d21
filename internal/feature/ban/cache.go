package ban

import (
	"cmp"
	"context"
	"hash/maphash"
	"math"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

// The ends of bans that have none, and of those that were lifted.
const (
	never  = clock.Time(math.MaxInt64)
	lifted = clock.Time(0)

	rowsPerRead = 10_000
)

var userSeed = maphash.MakeSeed()

// state is the bans' part of the installation's row.
type state struct {
	BanChanges int64
	ErasureKey string
}

func readState(db *gorm.DB) (read state, err error) {
	err = db.Raw("SELECT ban_changes, COALESCE(erasure_key, '') AS erasure_key FROM installation").Scan(&read).Error
	return read, err
}

// span is when a user's latest ban ends, and whether an admin made it. The zero value is no ban.
type span struct {
	end     clock.Time
	byAdmin bool
}

// spanOf takes nil for a ban with no end.
func spanOf(until *clock.Time, byAdmin bool) span {
	return span{end: *cmp.Or(until, new(never)), byAdmin: byAdmin}
}

func (s span) covers(at clock.Time) bool { return at < s.end }

// cache is a server's copy of who is banned or erased, and whose tokens are revoked. Its own maps hold no pointers, so
// however large they are, the garbage collector has no work with them.
type cache struct {
	refreshing sync.Mutex
	seen       int64

	revocations *identity.Revocations

	mu sync.RWMutex
	// spans is keyed by a hash of the user's id, with a secret seed. With a million bans, one user in 10^13 collides with one of them.
	spans  map[uint64]span
	erased map[digest]bool
	key    *erasureKey
}

// banInForce returns the zero span if the user has none.
func (c *cache) banInForce(userID string) span {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if found, has := c.spans[maphash.String(userSeed, userID)]; has && found.covers(clock.Of(time.Now())) {
		return found
	}
	return span{}
}

func (c *cache) isErased(userID string) bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return len(c.erased) > 0 && c.erased[c.key.digestOf(userID)]
}

// change is a row of bans, erased_users, revocations or ended_passes.
type change struct {
	Source, Name string
	// At is when a ban ends, or when tokens were revoked.
	At      *clock.Time
	ByAdmin bool
}

// refresh reads what has changed since it last did. With no change, that is one query for one row.
func (c *cache) refresh(ctx context.Context, sql *store.SQL) error {
	c.refreshing.Lock()
	defer c.refreshing.Unlock()
	return sql.Read(ctx, func(db *gorm.DB) error {
		for {
			latest, err := readState(db)
			if err != nil || latest.BanChanges == c.seen {
				return err
			}
			var changes []change
			if err := db.Raw(`SELECT 'bans' AS source, user_id AS name, ends_at AS at, by_admin FROM bans WHERE number > @seen AND number <= @last
				UNION ALL SELECT 'erased_users', digest, NULL, true FROM erased_users WHERE number > @seen AND number <= @last
				UNION ALL SELECT 'revocations', user_id, revoked_at, true FROM revocations WHERE number > @seen AND number <= @last
				UNION ALL SELECT 'ended_passes', code_hash, NULL, true FROM ended_passes WHERE number > @seen AND number <= @last`,
				map[string]any{"seen": c.seen, "last": min(latest.BanChanges, c.seen+rowsPerRead)}).Scan(&changes).Error; err != nil {
				return err
			}
			c.apply(latest, changes)
		}
	})
}

func (c *cache) apply(latest state, changes []change) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if latest.BanChanges < c.seen {
		// An older backup has been restored under this server, so it starts again.
		c.seen, c.spans, c.erased = 0, nil, nil
		return
	}
	if c.spans == nil {
		c.spans, c.erased = map[uint64]span{}, map[digest]bool{}
	}
	c.seen, c.key = min(latest.BanChanges, c.seen+rowsPerRead), newErasureKey(latest.ErasureKey)
	revoked, endedPasses := map[string]time.Time{}, map[string]bool{}
	for _, changed := range changes {
		switch changed.Source {
		case "erased_users":
			c.erased[parseDigest(changed.Name)] = true
		case "revocations":
			revoked[changed.Name] = time.UnixMilli(int64(*changed.At))
		case "ended_passes":
			endedPasses[changed.Name] = true
		default:
			c.spans[maphash.String(userSeed, changed.Name)] = spanOf(changed.At, changed.ByAdmin)
		}
	}
	c.revocations.Add(revoked, endedPasses)
}
