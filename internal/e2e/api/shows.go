package api

import (
	"github.com/ovation/ovation/internal/e2e/kit"
)

const (
	ShowFields  = `id code title createdAt current { id } polls { id }`
	ShowCreate  = `mutation($input: ShowCreateInput!, $key: String) { showCreate(input: $input, idempotencyKey: $key) { show { ` + ShowFields + ` } ` + RefusalFields + ` } }`
	ShowUpdate  = `mutation($id: ID!, $input: ShowUpdateInput!) { showUpdate(id: $id, input: $input) { show { ` + ShowFields + ` } ` + RefusalFields + ` } }`
	ShowPresent = `mutation($id: ID!, $pollId: ID) { showPresent(id: $id, pollId: $pollId) { show { ` + ShowFields + ` } ` + RefusalFields + ` } }`
	ShowRemove  = `mutation($id: ID!) { showRemove(id: $id) { removedId ` + RefusalFields + ` } }`
	ShowQuery   = `query($code: String!) { show(code: $code) { id } }`
	ShowWatch   = `subscription($code: String!) { liveShow(code: $code) { title current { id status ballotCount options { votes } } } }`
)

type Show struct {
	ID, Code string
	Producer *kit.Client
}

func PollIDs(polls ...Poll) []string {
	ids := []string{}
	for _, poll := range polls {
		ids = append(ids, poll.ID)
	}
	return ids
}

func ShowInput(overrides ...vars) vars {
	return vars{"input": Merged(vars{"title": "A gala"}, overrides...)}
}

func CreateShow(server *kit.Server, polls ...Poll) Show {
	created := server.Admin().Must(ShowCreate, ShowInput(vars{"pollIds": PollIDs(polls...)}))
	return Show{ID: created.Text("showCreate.show.id"), Code: created.Text("showCreate.show.code"), Producer: server.Admin()}
}

func (s Show) Present(poll Poll) {
	s.Producer.Must(ShowPresent, vars{"id": s.ID, "pollId": poll.ID})
}

func (s Show) Update(input vars) *kit.Reply {
	return s.Producer.Do(ShowUpdate, vars{"id": s.ID, "input": input})
}

func (s Show) Read(client *kit.Client, fields string) *kit.Reply {
	return client.Must(`query($code: String!) { show(code: $code) { `+fields+` } }`, vars{"code": s.Code})
}

func (s Show) Watch(client *kit.Client) *kit.Watcher {
	return client.Watch(ShowWatch, vars{"code": s.Code})
}
