// Package audit keeps the log of what admins and moderators did.
package audit

import (
	"encoding/json"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/identity"
)

// Entry is one action, named after its mutation.
type Entry struct {
	ID        int64
	At        clock.Time
	ActorID   string
	ActorName *string
	Action    string
	TargetID  string
	// Detail is the action's arguments as a JSON object.
	Detail string
	// ByModerator is set if the actor was no admin.
	ByModerator bool
	// FirstID is set where one call has made an entry for each of its targets. It is the id of the first.
	FirstID *int64

	// List fills these in.
	TargetType *TargetType `gorm:"-"`
	TargetName *string     `gorm:"-"`
}

func (Entry) TableName() string { return "audit_entries" }

// IsAboutUser reports whether the target is a user. A user's id may look like that of an article.
func (e *Entry) IsAboutUser() bool {
	quotedID, _ := encode(e.TargetID) // Any text can be encoded.
	// A refund of an order that has spent nothing has no coupon to name, and a single pass is logged under its holder.
	return strings.HasPrefix(e.Action, "user") || e.Action == "tokensRevoke" ||
		(e.Action == "orderRefund" || e.Action == "passesCreate") && strings.Contains(e.Detail, `"userId":`+quotedID)
}

// Action is what someone is about to do, and to which article, poll, show, coupon or user.
type Action struct {
	Actor    *identity.Caller
	Name     string
	TargetID string
	// Detail is anything that encodes as a JSON object, or nil.
	Detail any
	// Moderating is set for an act that takes the role of a moderator, unlike their own posts and claims.
	Moderating bool
}

// Record logs the action if it is an admin's or a moderating one, in the transaction that carries it out.
func (a Action) Record(tx *gorm.DB, at clock.Time) error { return RecordAll(tx, at, []Action{a}) }

// RecordAll is Record for many actions, in one statement.
func RecordAll(tx *gorm.DB, at clock.Time, actions []Action) error {
	logged := slices.DeleteFunc(slices.Clone(actions), func(a Action) bool { return !a.Moderating && !a.Actor.Has(identity.Admin) })
	entries := make([]*Entry, len(logged))
	for i := range entries {
		entries[i] = &Entry{}
	}
	return AmendAll(tx, at, logged, entries)
}

// AmendAll logs actions that take several transactions: the first call fills in and writes each one's entry,
// and a later one brings their details up to date. The entries must be all empty or all written.
func AmendAll(tx *gorm.DB, at clock.Time, actions []Action, entries []*Entry) error {
	for i, a := range actions {
		if a.Detail == nil {
			a.Detail = struct{}{}
		}
		detail, err := encode(a.Detail)
		if err != nil {
			return err
		}
		if entries[i].ID == 0 {
			*entries[i] = Entry{At: at, ActorID: a.Actor.ID, ActorName: a.Actor.Name, Action: a.Name, TargetID: a.TargetID, ByModerator: !a.Actor.Has(identity.Admin)}
		}
		entries[i].Detail = detail
	}
	if len(entries) == 0 {
		return nil
	}
	return tx.Save(entries).Error
}

// Redact replaces the entry's detail by one from which something was erased. If the entry has been amended since
// it was read, it stays as it is.
func (e *Entry) Redact(tx *gorm.DB, detail any) error {
	redacted, err := encode(detail)
	if err != nil {
		return err
	}
	return tx.Model(e).Where("detail = ?", e.Detail).Update("detail", redacted).Error
}

func encode(detail any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(detail)
	return strings.TrimSpace(text.String()), err
}
