package api

import (
	"github.com/ovation/ovation/internal/e2e/kit"
)

const VotesQuery = `query($filter: VoteFilter!, $first: Int! = 100, $after: String) { votes(filter: $filter, first: $first, after: $after) {
		totalCount nodes { id voterId guest optionIds ip castAt status voidReason } pageInfo { hasNextPage endCursor } } }`

// VotesOf returns the variables of a void or a restore of some voters' ballots.
func (p Poll) VotesOf(voters ...string) vars { return p.Filter(vars{"voterIds": voters}) }

const VoidsQuery = `query($id: ID!) { voids(targetId: $id) { nodes { id actorId actorName reason count voidedCount filter { network optionId } } } }`

const (
	VoidVotes    = `mutation($filter: VoteFilter!, $atMost: Int! = 100000, $reason: String! = "bots") { votesVoid(filter: $filter, atMost: $atMost, reason: $reason) { count ` + RefusalFields + ` } }`
	RestoreVotes = `mutation($filter: VoteFilter!) { votesRestore(filter: $filter, atMost: 100000, reason: "a mistake") { count ` + RefusalFields + ` } }`
)

func (p Poll) Filter(fields ...vars) vars {
	return vars{"filter": Merged(vars{"pollId": p.ID}, fields...)}
}

// VotesChanged runs a void or a restore, and returns its count.
func VotesChanged(server *kit.Server, mutation string, arguments vars) int {
	return server.Admin().Must(mutation, arguments).Int("*.count")
}

const BotNetwork = "203.0.113.0/24"

const VoidsOfAll = `query($target: ID) { voids(targetId: $target) { nodes { id actorId byAdmin reason count voidedCount filter { voterIds network } } } }`

func ByVoters(voters []string, fields ...vars) vars {
	return vars{"filter": Merged(vars{"voterIds": voters}, fields...)}
}
