package polls

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/identity"
)

const outcomeFields = `outcome { verdict tied { label } } winners { label }`

func atLeast(numerator, denominator int) vars {
	return vars{"numerator": numerator, "denominator": denominator, "orEqual": true}
}

// closedWith returns a closed poll in which each option has so many ballots, from the first of api.ManyVoters.
func closedWith(t *testing.T, server *kit.Server, rules vars, votes ...int) api.Poll {
	poll, choices := api.CreatePoll(server, rules), []int{}
	for position, number := range votes {
		for range number {
			choices = append(choices, position)
		}
	}
	voters := api.ManyVoters(len(choices))
	api.AtOnce(len(choices), func(i int) *kit.Reply { return server.As(voters[i]).Must(api.PollVote, poll.Ballot(choices[i])) })
	assert.JSONEq(t, `{"outcome":null,"winners":null}`, poll.Fields(server.Admin(), outcomeFields))
	server.Admin().Must(api.PollClose, vars{"id": poll.ID})
	return poll
}

// createRoll returns the id of a roll.
func createRoll(server *kit.Server, members ...vars) string {
	return server.Admin().Must(`mutation($members: [MemberInput!]!) { rollCreate(input: {name: "Members", members: $members}) { roll { id } `+api.RefusalFields+` } }`,
		vars{"members": members}).Text("rollCreate.roll.id")
}

func TestAMotionGoesByItsMajorityAndItsQuorum(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		for _, motion := range []struct {
			verdict string
			rules   vars
			votes   []int
		}{
			{"NO_QUORUM", vars{"majority": atLeast(2, 3), "quorum": atLeast(1, 2), "voterIds": api.ManyVoters(400)}, []int{45, 40}},
			{"FAILED", vars{"majority": atLeast(2, 3)}, []int{45, 40}},
			{"CARRIED", vars{"majority": atLeast(2, 3)}, []int{2, 1, 1}},
			{"FAILED", vars{"majority": atLeast(2, 3), "majorityOf": "CAST"}, []int{2, 1, 1}},
			{"FAILED", vars{"majorityOf": "ELIGIBLE", "voterIds": api.ManyVoters(4)}, []int{2}},
			{"FAILED", nil, []int{1, 1}},
			{"CARRIED", vars{"quorum": atLeast(1, 2), "minVoters": 3, "voterIds": api.ManyVoters(6)}, []int{1, 0, 2}},
			{"NO_QUORUM", vars{"minVoters": 2}, []int{1}},
			{"NO_VOTES", nil, []int{0, 0, 1}},
		} {
			poll := closedWith(t, server, api.Merged(vars{"kind": "MOTION"}, motion.rules), motion.votes...)
			assert.JSONEq(t, `{"outcome":{"verdict":"`+motion.verdict+`","tied":[]},"winners":[]}`, poll.Fields(server.Anonymous(), outcomeFields), motion)
		}
	})
}

func TestAnElectionFillsItsSeatsAndNamesATie(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	for want, votes := range map[string][]int{
		`["WON",["D","B","C"],[]]`:      {1, 3, 2, 4},
		`["WON",["A","C"],[]]`:          {1, 0, 1, 0},
		`["TIED",["D"],["A","B","C"]]`:  {1, 1, 1, 2},
		`["TIED",[],["A","B","C","D"]]`: {1, 1, 1, 1},
		`["NO_VOTES",[],[]]`:            {},
	} {
		poll := closedWith(t, server, api.Merged(api.Labelled("A", "B", "C", "D"), vars{"seats": 3}), votes...)
		assert.Equal(t, want, gjson.Get(poll.Fields(server.Anonymous(), outcomeFields), "[outcome.verdict,winners.#.label,outcome.tied.#.label]").Raw)
		rows := gjson.Parse(server.Fetch("/polls/" + poll.ID + "/rows.json").Body)
		assert.Equal(t, gjson.Get(want, "0").Str, rows.Get("0.verdict").Str)
		assert.ElementsMatch(t, gjson.Get(want, "1").Value(), rows.Get("#(winner==true)#.label").Value())
		assert.ElementsMatch(t, gjson.Get(want, "2").Value(), rows.Get("#(tied==true)#.label").Value())
	}
}

func TestAVerdictAndAMeanAreHiddenWithTheCounts(t *testing.T) {
	t.Parallel()
	server := kit.Embedded(t).Start()
	display := server.As("overlay", identity.Display)
	for kind, want := range map[string]string{
		"MOTION": `{"outcome":{"verdict":"CARRIED"},"mean":null,"winners":[]}`, "RATING": `{"outcome":null,"mean":1.5,"winners":[]}`,
	} {
		const fields = `outcome { verdict } mean winners { id }`
		poll := closedWith(t, server, vars{"kind": kind, "resultsVisibility": "HIDDEN"}, 3, 0, 1)
		assert.JSONEq(t, want, poll.Fields(display, fields))
		assert.JSONEq(t, `{"outcome":null,"mean":null,"winners":null}`, poll.Fields(server.As("alice"), fields))
		feed := "/polls/" + poll.ID + "/rows.json"
		assert.Equal(t, "[null,null,null,null,null]", gjson.Get(server.Fetch(feed).Body, "0.[verdict,mean,weight,winner,tied]").Raw)
		assert.Equal(t, map[string]string{"MOTION": `["CARRIED",null,null,false]`, "RATING": `[null,1.5,null,false]`}[kind],
			gjson.Get(server.Fetch(feed+"?token="+display.Token).Body, "0.[verdict,mean,rank,winner]").Raw)
	}
}

func TestTheResultsExportHasAllThatTheMinutesNeed(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		server := site.Start()
		admin := server.Admin()
		members := createRoll(server, vars{"userId": "ann", "weight": "5.5"}, vars{"userId": "bob", "weight": "1.25", "proxyId": "cy"},
			vars{"userId": "cy", "weight": "1.5"}, vars{"userId": "dee", "weight": "0.75"}, vars{"userId": "eve"})
		poll := api.CreatePoll(server, api.Labelled("For", "Against"), vars{"kind": "MOTION", "rollId": members, "majority": atLeast(2, 3), "quorum": atLeast(1, 2)})
		server.As("ann").Must(api.PollVote, poll.Ballot(0))
		server.As("cy").Must(castForReceipt, poll.Ballot(1), vars{"for": "bob"})
		server.As("cy").Must(api.PollVote, poll.Ballot(1))
		server.As("dee").Must(api.PollVote, poll.Ballot(1))
		admin.Must(api.VoidVotes, poll.VotesOf("dee"), vars{"reason": "=in arrears"})
		admin.Must(api.PollClose, vars{"id": poll.ID})
		final := admin.Must(api.PollFinalize, vars{"id": poll.ID})

		// One voter outweighs two, with exactly two thirds.
		assert.Equal(t, "question,status,ballotCount,label,votes,percent,weight,winner,tied,"+
			"kind,seats,majority,majorityOf,quorum,minVoters,eligibleCount,castWeight,eligibleWeight,turnout,verdict,mean\n"+
			"Which?,CLOSED,3,For,1,66.67,5.5,false,false,MOTION,,at least 2/3,FOR_AND_AGAINST,at least 1/2,,5,8.25,10,82.50,CARRIED,\n"+
			"Which?,CLOSED,3,Against,2,33.33,2.75,false,false,MOTION,,at least 2/3,FOR_AND_AGAINST,at least 1/2,,5,8.25,10,82.50,CARRIED,\n",
			server.Fetch("/polls/"+poll.ID+"/results.csv").Body)
		times := final.Texts("pollFinalize.poll.[finalizedAt,opensAt,closesAt]")
		assert.JSONEq(t, fmt.Sprintf(`{"poll_id":%q,"question":"Which?","option_id":%q,"label":"For","votes":1,"percent":"66.67","ballots":3,"voters":3,
			"can_win":true,"winner":false,"status":"CLOSED","finalized_at":%q,"weight":"5.5","tied":false,"kind":"MOTION","seats":null,
			"majority":"at least 2/3","majority_of":"FOR_AND_AGAINST","quorum":"at least 1/2","min_voters":null,"eligible":5,"cast_weight":"8.25",
			"eligible_weight":"10","turnout":"82.50","verdict":"CARRIED","mean":null,"weighted":true,"secret":false,"opens_at":%q,"closes_at":%q,
			"voided":1,"void_reasons":["=in arrears"],"ballots_digest":null}`, poll.ID, poll.Options[0], times[0], times[1], times[2]),
			gjson.Get(api.Download(t, server, admin, "results?format=jsonl&poll="+poll.ID).Body, "..0").Raw)
		assert.Equal(t, "'=in arrears", api.Exported(t, site, "results", "--poll", poll.ID)["void_reasons"][0])

		votes := api.Exported(t, site, "votes", "--poll", poll.ID)
		assert.Equal(t, [][]string{{"ann", "bob", "cy", "dee"}, {"5.5", "1.25", "1.5", "0.75"}, {"", "cy", "", ""}},
			[][]string{votes["voter_id"], votes["weight"], votes["cast_by"]})
	})
}
