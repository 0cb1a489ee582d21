// Package rate limits how often each key may act, in the process and in bounded memory.
package rate

import (
	"hash/maphash"
	"sync"
	"time"

	"github.com/ovation/ovation/internal/base/fault"
)

const (
	shardCount = 64
	// maxShardKeys bounds each of a shard's two maps, so a Limiter remembers at least the last
	// quarter of a million keys that are short of tokens, and at most twice as many.
	maxShardKeys = 4096
)

// Limiter holds a token bucket for each key. A bucket is one number, the instant at which it will
// be full again, so a key that is not remembered has a full bucket. A nil Limiter has no limit.
type Limiter struct {
	refillEvery time.Duration
	// fillTime is how long an empty bucket takes to fill.
	fillTime time.Duration
	start    time.Time
	seed     maphash.Seed
	shards   [shardCount]shard
}

// shard forgets keys a whole map at a time, which needs no sweep and no list.
type shard struct {
	mu            sync.Mutex
	recent, older map[uint64]time.Duration
	turnedAt      time.Duration
}

// New returns a Limiter whose buckets hold burst tokens and gain one every refillEvery.
func New(burst int, refillEvery time.Duration) *Limiter {
	return &Limiter{
		refillEvery: refillEvery,
		fillTime:    time.Duration(burst) * refillEvery,
		start:       time.Now(),
		seed:        maphash.MakeSeed(),
	}
}

// Take spends one of the key's tokens, or fails with RATE_LIMITED and says when there will be one.
func (l *Limiter) Take(key string) error { return l.TakeN(key, 1) }

// TakeN spends n tokens or none. More than a bucket holds count as a full bucket.
func (l *Limiter) TakeN(key string, n int) error {
	if l == nil {
		return nil
	}
	return refusal(l.spend(key, min(time.Duration(n)*l.refillEvery, l.fillTime)))
}

// Check fails as Take would. It spends nothing and remembers no key, so a crowd of checks pushes no other key out.
func (l *Limiter) Check(key string) error {
	if l == nil {
		return nil
	}
	s, hash := l.lock(key)
	defer s.mu.Unlock()
	now := time.Since(l.start)
	return refusal(s.fullAt(hash, now) + l.refillEvery - now - l.fillTime)
}

func refusal(wait time.Duration) error {
	if wait <= 0 {
		return nil
	}
	wait = (wait + time.Second - 1).Truncate(time.Second)
	refused := fault.New(fault.RateLimited, "too many requests; try again in %s", wait)
	refused.RetryAfter = wait
	return refused
}

// Refund gives one token back, for an attempt that turned out not to count.
func (l *Limiter) Refund(key string) {
	if l != nil {
		l.spend(key, -l.refillEvery)
	}
}

// spend moves the key's instant on by price, or returns how long that must wait.
func (l *Limiter) spend(key string, price time.Duration) (wait time.Duration) {
	s, hash := l.lock(key)
	defer s.mu.Unlock()

	now := time.Since(l.start)
	if s.recent == nil || now-s.turnedAt >= l.fillTime || len(s.recent) >= maxShardKeys {
		s.recent, s.older, s.turnedAt = map[uint64]time.Duration{}, s.recent, now
	}
	fullAt := s.fullAt(hash, now)
	if wait = fullAt + price - now - l.fillTime; wait <= 0 {
		fullAt += price
	}
	s.recent[hash] = fullAt
	return wait
}

// lock returns a key's shard, which the caller must unlock.
func (l *Limiter) lock(key string) (s *shard, hash uint64) {
	hash = maphash.String(l.seed, key)
	s = &l.shards[hash%shardCount]
	s.mu.Lock()
	return s, hash
}

func (s *shard) fullAt(hash uint64, now time.Duration) time.Duration {
	fullAt, found := s.recent[hash]
	if !found {
		fullAt = s.older[hash]
	}
	return max(fullAt, now)
}
