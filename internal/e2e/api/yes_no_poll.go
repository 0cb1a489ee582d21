package api

import (
	"github.com/ovation/ovation/internal/e2e/kit"
)

// YesNoPoll is the least that shows a server to be working.
type YesNoPoll struct{ ID, Yes string }

const VoteYes = `mutation($id: ID!, $yes: ID!) { pollVote(id: $id, optionIds: [$yes]) { userErrors { code } } }`

func OpenYesNoPoll(admin *kit.Client) YesNoPoll {
	created := admin.Must(`mutation {
		pollCreate(input: {question: "Well?", options: [{label: "Yes"}, {label: "No"}], allowGuests: true}) {
			poll { id options { id } } userErrors { code }
		}
	}`)
	return YesNoPoll{ID: created.Text("pollCreate.poll.id"), Yes: created.Text("pollCreate.poll.options.0.id")}
}

func (p YesNoPoll) Vars() kit.Vars { return kit.Vars{"id": p.ID, "yes": p.Yes} }

func (p YesNoPoll) Vote(voter *kit.Client) string { return voter.Try(VoteYes, p.Vars()).Outcome() }

func (p YesNoPoll) Ballots(reader *kit.Client) int {
	return reader.Must(`query($id: ID!) { poll(id: $id) { ballotCount } }`, kit.Vars{"id": p.ID}).Int("poll.ballotCount")
}
