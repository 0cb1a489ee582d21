package ban

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/identity"
)

func TestABanEndsAtItsEnd(t *testing.T) {
	timed := spanOf(new(clock.Time(100)), false)
	assert.True(t, timed.covers(99))
	assert.False(t, timed.covers(100))
	assert.True(t, spanOf(nil, false).covers(never-1))
	assert.False(t, spanOf(new(lifted), true).covers(0))
}

func serviceWith(changes ...change) *Service {
	s := &Service{cache: cache{revocations: identity.NewRevocations()}}
	s.cache.apply(state{BanChanges: int64(len(changes)), ErasureKey: "secret"}, changes)
	return s
}

func TestWhatEachKindOfBanStops(t *testing.T) {
	inAnHour, anHourAgo := clock.Of(time.Now().Add(time.Hour)), clock.Of(time.Now().Add(-time.Hour))
	s := serviceWith(
		change{Source: "bans", Name: "by moderator", At: &inAnHour},
		change{Source: "bans", Name: "by admin", ByAdmin: true},
		change{Source: "bans", Name: "ended", At: &anHourAgo, ByAdmin: true},
		change{Source: "erased_users", Name: newErasureKey("secret").digestOf("erased").String()},
	)
	for _, c := range []struct {
		id                        string
		articles, ballots, admins bool
		until                     *clock.Time
	}{
		{id: "stranger"},
		{id: "ended"},
		{id: "by moderator", articles: true, until: &inAnHour},
		{id: "by admin", articles: true, ballots: true},
		{id: "erased", articles: true, ballots: true, admins: true},
	} {
		user, admin := &identity.Caller{ID: c.id}, &identity.Caller{ID: c.id, Roles: []identity.Role{identity.Admin}}
		assert.Equal(t, c.articles, s.CheckOnArticles(user) != nil, c.id)
		assert.Equal(t, c.ballots, s.Check(user, c.id) != nil, c.id)
		assert.Equal(t, c.admins, s.Check(admin, c.id) != nil, c.id)
		assert.Equal(t, c.until, s.BannedUntil(user), c.id)
	}
}

func TestTheCacheStartsAgainAfterAnOlderBackupIsRestored(t *testing.T) {
	s := serviceWith(change{Source: "bans", Name: "ann"}, change{Source: "bans", Name: "bob"})
	s.cache.apply(state{BanChanges: 1}, nil)
	assert.Zero(t, s.cache.banInForce("bob"))
	assert.Zero(t, s.cache.seen)
}
