package limits

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestAfterAFlushALargeEntityLoadsOnlyTheParticipantsThatItMeets(t *testing.T) {
	// The hash of participants has two fields that are not participants.
	const participants, bookkeepingFields = 2000, 2
	for _, kind := range api.EntityKinds {
		t.Run(kind.Name, func(t *testing.T) {
			kit.Each(t, func(t *testing.T, site *kit.Site) {
				kind.Seed(site, 1, 1, time.Now().Add(time.Hour))
				kind.SeedParticipants(site, 1, participants)
				server, met := site.Start(), map[string]bool{}
				send := func(user string, key ...vars) *kit.Reply {
					met[user] = true
					return server.As(user).Retry(kind.Command, api.Merged(kind.On(1), key...))
				}
				// If a try ends in UNAVAILABLE and still counts, its repeat is refused. SQL has the last word below.
				counted := []string{kit.OK, kind.Spent}
				assert.Contains(t, counted, send("early").Outcome())

				site.FlushRedis()
				assert.Contains(t, counted, send("late").Outcome())
				for _, user := range []string{api.SeededParticipant(1), api.SeededParticipant(participants), "early", "late"} {
					api.AssertRefused(t, send(user), kind.Spent)
				}
				if kind.Record != "" {
					assert.Equal(t, "-7", send(api.SeededParticipant(7), vars{"key": "first"}).Text(kind.Record))
					api.AssertRefused(t, send(api.SeededParticipant(8), vars{"key": "second"}), kind.Spent)
				}

				keys := site.Redis().Keys(t.Context(), "*:members:"+kind.ID(1)).Val()
				require.Len(t, keys, 1)
				assert.LessOrEqual(t, int(site.Redis().HLen(t.Context(), keys[0]).Val()), len(met)+bookkeepingFields)
				stored := kind.Stored(site)
				assert.Equal(t, participants+2, len(stored))
				assert.Subset(t, stored, []string{fmt.Sprint(kind.ID(1), " early"), fmt.Sprint(kind.ID(1), " late")})
				api.AssertVerifiedAfterReset(t, site)
			})
		})
	}
}
