package article

import (
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
)

// Capacity is the role in which someone changed an article, which decides who may undo the change. It is the schema's Remover.
type Capacity string

// The capacities.
const (
	AsPoster    Capacity = "POSTER"
	AsModerator Capacity = "MODERATOR"
	AsAdmin     Capacity = "ADMIN"
)

// capacityOf looks only at the actor's role. A moderator who removes their own article acts as a moderator, and so can restore it.
func capacityOf(actor *identity.Caller) Capacity {
	switch {
	case actor.Has(identity.Admin):
		return AsAdmin
	case actor.Has(identity.Moderator):
		return AsModerator
	}
	return AsPoster
}

// mayUndo reports whether an actor may undo a change that was made in the capacity done. Nil means that there was no such change.
func mayUndo(actor *identity.Caller, done *Capacity) bool {
	return done == nil || actor.Has(identity.Admin) || actor.Has(identity.Moderator) && *done != AsAdmin
}

func onlyAnAdmin(did string) error {
	return fault.New(fault.Forbidden, "an admin has %s this article, and only an admin undoes an admin's act", did)
}

// auditAction describes a change for the audit log, which records it only if the actor is a moderator or an admin.
func auditAction(actor *identity.Caller, name, id string, detail any) audit.Action {
	return audit.Action{Actor: actor, Name: name, TargetID: id, Detail: detail, Moderating: actor.Has(identity.Moderator)}
}
