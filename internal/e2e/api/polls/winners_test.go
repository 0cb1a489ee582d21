package polls

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

func TestTheWinnersAreTheBestOfTheOptionsThatCanWin(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		for winners, choices := range map[string][]int{
			`[]`:                               {2},
			`[{"label":"No"}]`:                 {0, 1, 1, 2, 2, 2},
			`[{"label":"Yes"},{"label":"No"}]`: {1, 0, 2},
		} {
			poll := api.CreatePoll(server, vars{"options": []vars{{"label": "Yes"}, {"label": "No"}, {"label": "Abstain", "canWin": false}}})
			for voter, choice := range choices {
				server.As(fmt.Sprint(voter)).Must(api.PollVote, poll.Ballot(choice))
			}
			assert.JSONEq(t, `{"winners":null,"options":[{"canWin":true},{"canWin":true},{"canWin":false}]}`,
				poll.Fields(server.Admin(), "winners { label } options { canWin }"))
			server.Admin().Must(api.PollClose, vars{"id": poll.ID})
			assert.JSONEq(t, `{"winners":`+winners+`}`, poll.Fields(server.Anonymous(), "winners { label }"))
		}
	})
}

func TestHiddenWinnersShowToADisplayAndFollowAVoid(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		poll, admin, display := api.CreatePoll(server, vars{"resultsVisibility": "HIDDEN"}), server.Admin(), server.As("overlay", identity.Display)
		for voter, choice := range map[string]int{"alice": 0, "bot1": 1, "bot2": 1} {
			server.As(voter).Must(api.PollVote, poll.Ballot(choice))
		}
		admin.Must(api.PollClose, vars{"id": poll.ID})
		assert.JSONEq(t, `{"winners":null}`, poll.Fields(server.As("alice"), "winners { label }"))
		assert.JSONEq(t, `{"winners":[{"label":"B","votes":2}]}`, poll.Fields(display, "winners { label votes }"))

		admin.Must(api.VoidVotes, poll.VotesOf("bot1", "bot2"))
		assert.JSONEq(t, `{"winners":[{"label":"A"}],"voidedCount":2}`, poll.Fields(admin, "winners { label } voidedCount"))
		admin.Must(api.RestoreVotes, poll.VotesOf("bot1"))
		assert.JSONEq(t, `{"winners":[{"label":"A"},{"label":"B"}],"voidedCount":1}`, poll.Fields(admin, "winners { label } voidedCount"))
	})
}

func TestADisplaySeesHiddenCountsAndNothingElse(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		display := server.As("alice", identity.Display)
		assert.Equal(t, `{"id":"alice","roles":["DISPLAY"]}`, display.Must(`{ viewer { id roles } }`).Get("viewer").Raw)
		for _, visibility := range []string{"HIDDEN", "AFTER_VOTE"} {
			poll := api.CreatePoll(server, vars{"resultsVisibility": visibility})
			overlay, public := display.Watch(api.PollWatch, vars{"id": poll.ID}), server.Anonymous().Watch(api.PollWatch, vars{"id": poll.ID})
			server.As("alice").Must(api.PollVote, poll.Ballot(1))
			overlay.UntilIs("livePoll.options.#.votes", "[0,1,0]")
			assert.Equal(t, "[null,null,null]", public.UntilIs("livePoll.ballotCount", "1").Get("livePoll.options.#.votes").Raw)
			assert.JSONEq(t, `{"viewerBallot":null,"viewerBallotsLeft":0}`, poll.Fields(display, "viewerBallot { id } viewerBallotsLeft"),
				"the ballot of the user whom the token names")
		}
		assert.Zero(t, display.Must(`{ polls { totalCount } }`).Int("polls.totalCount"), "unlisted polls")
	})
}
