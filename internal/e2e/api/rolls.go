package api

import (
	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	rollFields = `roll { id name memberCount totalWeight } ` + RefusalFields
	RollCreate = `mutation($name: String! = "Members", $members: [MemberInput!]!, $key: String) {
		rollCreate(input: {name: $name, members: $members}, idempotencyKey: $key) { ` + rollFields + ` } }`
	RollUpdate = `mutation($id: ID!, $input: RollUpdateInput!) { rollUpdate(id: $id, input: $input) { ` + rollFields + ` } }`
	RollRemove = `mutation($id: ID!) { rollRemove(id: $id) { removedId ` + RefusalFields + ` } }`
)

// Roll is a roll's id.
type Roll string

// Member returns a MemberInput, after some changes.
func Member(userID, weight string, overrides ...vars) vars {
	return Merged(vars{"userId": userID, "weight": weight}, overrides...)
}

func CreateRoll(server *kit.Server, members ...vars) Roll {
	return Roll(server.Admin().Must(RollCreate, vars{"members": append([]vars{}, members...)}).Text("rollCreate.roll.id"))
}

// Update, Put and Strike return the variables of RollUpdate.
func (r Roll) Update(input vars) vars { return vars{"id": r, "input": input} }

func (r Roll) Put(members ...vars) vars { return r.Update(vars{"put": members}) }

func (r Roll) Strike(userIDs ...string) vars { return r.Update(vars{"remove": userIDs}) }

// Fields selects some fields of the roll, and returns them as JSON.
func (r Roll) Fields(client *kit.Client, selection string) string {
	return client.Must(`query($id: ID!) { roll(id: $id) { `+selection+` } }`, vars{"id": r}).Get("roll").Raw
}

func (r Roll) CreatePoll(server *kit.Server, overrides ...vars) Poll {
	return CreatePoll(server, append([]vars{{"rollId": r}}, overrides...)...)
}
