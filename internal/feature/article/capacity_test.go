package article

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/identity"
)

func TestWhoMayUndoWhoseChange(t *testing.T) {
	poster := &identity.Caller{ID: "ann"}
	moderator := &identity.Caller{ID: "max", Roles: []identity.Role{identity.Moderator}}
	admin := &identity.Caller{ID: "ada", Roles: []identity.Role{identity.Admin}}
	const allowed, forbidden, locked, conflict = "", string(fault.Forbidden), string(fault.Locked), string(fault.Conflict)

	update, removal, restore := (*Row).refuseUpdate, (*Row).refuseRemoval, (*Row).refuseRestore
	for name, row := range map[string]struct {
		article Row
		refuse  func(*Row, *identity.Caller) error
		want    map[*identity.Caller]string
	}{
		"edit an unlocked article":           {Row{}, update, map[*identity.Caller]string{poster: allowed, moderator: allowed}},
		"edit after a moderator":             {Row{LockedBy: new(AsModerator)}, update, map[*identity.Caller]string{poster: locked, moderator: allowed}},
		"edit after an admin":                {Row{LockedBy: new(AsAdmin)}, update, map[*identity.Caller]string{poster: locked, moderator: forbidden, admin: allowed}},
		"remove after an admin's restore":    {Row{RestoredBy: new(AsAdmin)}, removal, map[*identity.Caller]string{poster: allowed, moderator: forbidden, admin: allowed}},
		"restore after the poster's removal": {Row{RemovedAt: new(day), RemovedBy: new(AsPoster)}, restore, map[*identity.Caller]string{moderator: conflict, admin: conflict}},
		"restore after a moderator's":        {Row{RemovedAt: new(day), RemovedBy: new(AsModerator)}, restore, map[*identity.Caller]string{moderator: allowed, admin: allowed}},
		"restore after an admin's":           {Row{RemovedAt: new(day), RemovedBy: new(AsAdmin)}, restore, map[*identity.Caller]string{moderator: forbidden, admin: allowed}},
	} {
		row.article.Poster = poster.ID
		for actor, want := range row.want {
			err := row.refuse(&row.article, actor)
			got := string(fault.CodeOf(err))
			if refusal := fault.AsRefusal(err); refusal != nil {
				got = string(refusal.Code)
			}
			assert.Equal(t, want, got, "%s, as %s", name, capacityOf(actor))
		}
	}
}
