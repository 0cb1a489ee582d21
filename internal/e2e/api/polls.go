package api

import (
	"fmt"

	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	PollFields   = `id question status opensAt closesAt finalizedAt ballotCount voterCount options { id label imageUrl votes percent }`
	PollCreate   = `mutation($input: PollCreateInput!, $key: String) { pollCreate(input: $input, idempotencyKey: $key) { poll { ` + PollFields + ` } ` + RefusalFields + ` } }`
	PollUpdate   = `mutation($id: ID!, $input: PollUpdateInput!) { pollUpdate(id: $id, input: $input) { poll { ` + PollFields + ` } ` + RefusalFields + ` } }`
	PollOpen     = `mutation($id: ID!) { pollOpen(id: $id) { poll { ` + PollFields + ` } ` + RefusalFields + ` } }`
	PollClose    = `mutation($id: ID!) { pollClose(id: $id) { poll { ` + PollFields + ` } ` + RefusalFields + ` } }`
	PollFinalize = `mutation($id: ID!) { pollFinalize(id: $id) { poll { ` + PollFields + ` } ` + RefusalFields + ` } }`
	PollRemove   = `mutation($id: ID!) { pollRemove(id: $id) { removedId ` + RefusalFields + ` } }`
	PollVote     = `mutation($id: ID!, $options: [ID!]!, $key: String) { pollVote(id: $id, optionIds: $options, idempotencyKey: $key) {
		ballot { id optionIds castAt } poll { ballotCount voterCount options { votes } } ` + RefusalFields + ` } }`
	pollQuery = `query($id: ID!) { poll(id: $id) { ` + PollFields + ` viewerBallotsLeft viewerBallot { id optionIds } } }`
	PollWatch = `subscription($id: ID!) { livePoll(id: $id) { status ballotCount options { votes } } }`
)

// Poll has the options A, B and C unless it was made with others.
type Poll struct {
	ID      string
	Options []string
}

func PollInput(overrides ...vars) vars {
	return vars{"input": Merged(vars{"question": "Which?", "options": []vars{{"label": "A"}, {"label": "B"}, {"label": "C"}}}, overrides...)}
}

func CreatePoll(server *kit.Server, overrides ...vars) Poll {
	return CreatedPoll(server.Admin().Must(PollCreate, PollInput(overrides...)))
}

// CreatedPoll returns the poll in a reply to PollCreate.
func CreatedPoll(created *kit.Reply) Poll {
	return Poll{ID: created.Text("pollCreate.poll.id"), Options: created.Texts("pollCreate.poll.options.#.id")}
}

// Ballot returns the variables of PollVote for the options at some positions.
func (p Poll) Ballot(positions ...int) vars {
	options := []string{}
	for _, position := range positions {
		options = append(options, p.Options[position])
	}
	return vars{"id": p.ID, "options": options}
}

func (p Poll) Keyed(key string, positions ...int) vars {
	return Merged(p.Ballot(positions...), vars{"key": key})
}

func (p Poll) Update(input vars) vars { return vars{"id": p.ID, "input": input} }

// Fields selects some fields of the poll, and returns them as JSON.
func (p Poll) Fields(client *kit.Client, selection string) string {
	return client.Must(`query($id: ID!) { poll(id: $id) { `+selection+` } }`, vars{"id": p.ID}).Get("poll").Raw
}

func (p Poll) Read(client *kit.Client) *kit.Reply {
	return client.Must(pollQuery, vars{"id": p.ID})
}

func (p Poll) Counts(client *kit.Client) []int {
	return p.Read(client).Ints("poll.options.#.votes")
}

// PollChange is apart from PollVote, which the released server must understand too.
const PollChange = `mutation($id: ID!, $options: [ID!]!, $key: String, $replaces: ID) {
	pollVote(id: $id, optionIds: $options, idempotencyKey: $key, replaces: $replaces) {
		ballot { id } poll { ballotCount voterCount options { votes } } ` + RefusalFields + ` } }`

// Change returns the variables of a PollChange that replaces a ballot.
func (p Poll) Change(ballotID, key string, positions ...int) vars {
	return Merged(p.Keyed(key, positions...), vars{"replaces": ballotID})
}

func CastBallot(voter *kit.Client, ballot vars) string {
	return voter.Must(PollChange, ballot).Text("pollVote.ballot.id")
}

// AbstainLeads returns a poll whose options have 1, 1, 0 and 4 votes. The last cannot win.
func AbstainLeads(server *kit.Server, fields ...vars) Poll {
	options := []vars{{"label": "+1", "imageUrl": "https://example.com/1.png"}, {"label": "@ada"}, {"label": "Nobody"}, {"label": "Abstain", "canWin": false}}
	poll := CreatePoll(server, append(fields, vars{"options": options})...)
	for voter, position := range map[string]int{"a": 0, "b": 1, "c": 3, "d": 3, "e": 3, "f": 3} {
		server.As(voter).Must(PollVote, poll.Ballot(position))
	}
	return poll
}

func Labelled(labels ...string) vars {
	var options []vars
	for _, label := range labels {
		options = append(options, vars{"label": label})
	}
	return vars{"options": options}
}

func (p Poll) Totals(client *kit.Client) []int {
	return p.Read(client).Ints("poll.[ballotCount,voterCount]")
}

func ManyVoters(n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = fmt.Sprintf("member-%d@example.com", i)
	}
	return ids
}
