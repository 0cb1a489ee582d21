package meetings

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestABallotsReplySaysWhatItCountsFor(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		const cast = `mutation($id: ID!, $options: [ID!]!, $key: String, $replaces: ID) {
			pollVote(id: $id, optionIds: $options, idempotencyKey: $key, replaces: $replaces) { ballot { id } poll { viewerWeight } ` + api.RefusalFields + ` } }`
		server := site.Start()
		ann, roll := server.As("ann"), api.CreateRoll(server, api.Member("ann", "2.5"))
		poll, unweighted := roll.CreatePoll(server, vars{"allowChange": true}), roll.CreatePoll(server, vars{"weighted": false})
		first := ann.Must(cast, poll.Ballot(0))
		assert.Equal(t, "2.5", first.Text("pollVote.poll.viewerWeight"))
		server.Admin().Must(api.RollUpdate, roll.Put(api.Member("ann", "7")))
		assert.Equal(t, "2.5", ann.Must(cast, poll.Keyed("change", 1), vars{"replaces": first.Text("pollVote.ballot.id")}).Text("pollVote.poll.viewerWeight"))
		assert.Equal(t, "1", ann.Must(cast, unweighted.Ballot(0)).Text("pollVote.poll.viewerWeight"))
	})
}
