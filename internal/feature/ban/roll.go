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

// term is what a server must know of a user's latest ban. The zero value is no ban.
type term struct {
	end     clock.Time
	byAdmin bool
}

// roll is a server's copy of who is banned or erased, and whose tokens are revoked. Its own maps hold no pointers, so
// however large they are, the garbage collector has no work with them.
type roll struct {
	following sync.Mutex
	seen      int64

	revocations *identity.Revocations

	mu sync.RWMutex
	// terms is by the hash of the user's id. The seed is secret, so a stranger matches one of a million with a chance of 1 in 10^13.
	terms  map[uint64]term
	erased map[digest]bool
	key    *erasureKey
}

// banInForce returns the zero term if the user has none.
func (r *roll) banInForce(userID string) term {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if found, has := r.terms[maphash.String(userSeed, userID)]; has && found.end > clock.Of(time.Now()) {
		return found
	}
	return term{}
}

func (r *roll) isErased(userID string) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return len(r.erased) > 0 && r.erased[r.key.digestOf(userID)]
}

// change is a row of bans, erased_users or revocations.
type change struct {
	Source, Name string
	// At is when a ban ends, or when tokens were revoked.
	At      *clock.Time
	ByAdmin bool
}

// follow reads what has changed since it last did. With no change, that is one query for one row.
func (r *roll) follow(ctx context.Context, sql *store.SQL) error {
	r.following.Lock()
	defer r.following.Unlock()
	return sql.Read(ctx, func(db *gorm.DB) error {
		for {
			latest, err := readState(db)
			if err != nil || latest.BanChanges == r.seen {
				return err
			}
			var changes []change
			if err := db.Raw(`SELECT 'bans' AS source, user_id AS name, ends_at AS at, by_admin FROM bans WHERE number > @seen AND number <= @last
				UNION ALL SELECT 'erased_users', digest, NULL, true FROM erased_users WHERE number > @seen AND number <= @last
				UNION ALL SELECT 'revocations', user_id, revoked_at, true FROM revocations WHERE number > @seen AND number <= @last`,
				map[string]any{"seen": r.seen, "last": min(latest.BanChanges, r.seen+rowsPerRead)}).Scan(&changes).Error; err != nil {
				return err
			}
			r.apply(latest, changes)
		}
	})
}

func (r *roll) apply(latest state, changes []change) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if latest.BanChanges < r.seen {
		// An older backup has been restored under this server, so it starts again.
		r.seen, r.terms, r.erased = 0, nil, nil
		return
	}
	if r.terms == nil {
		r.terms, r.erased = map[uint64]term{}, map[digest]bool{}
	}
	r.seen, r.key = min(latest.BanChanges, r.seen+rowsPerRead), newErasureKey(latest.ErasureKey)
	revoked := map[string]time.Time{}
	for _, changed := range changes {
		switch changed.Source {
		case "erased_users":
			r.erased[parseDigest(changed.Name)] = true
		case "revocations":
			revoked[changed.Name] = time.UnixMilli(int64(*changed.At))
		default:
			r.terms[maphash.String(userSeed, changed.Name)] = term{end: *cmp.Or(changed.At, new(never)), byAdmin: changed.ByAdmin}
		}
	}
	r.revocations.Add(revoked)
}
