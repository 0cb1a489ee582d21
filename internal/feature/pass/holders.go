package pass

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/identity"
)

const maxHolders, maxName = 10_000, 255

// Input is the schema's PassInput. Its JSON is for the audit log, which keeps no holder's name.
type Input struct {
	UserID    string          `json:"userId"`
	Name      *string         `json:"-"`
	Roles     []identity.Role `json:"roles,omitempty"`
	ExpiresAt *clock.Time     `json:"expiresAt,omitzero"`
}

func holderPath(index int, field string) string {
	return "holders." + strconv.Itoa(index) + "." + field
}

// clean rewrites a holder in one form, so that a repeat is recognised however it is spelled.
func (in *Input) clean(check *input.Check, index int) {
	// A pass for an id that no token may have would sign nobody in.
	in.UserID = input.Trim(in.UserID)
	if err := identity.CheckUserID(in.UserID); err != nil {
		check.Fail(holderPath(index, "userId"), "%v", err)
	}
	if in.Name != nil && input.Blank(*in.Name) {
		in.Name = nil
	} else if in.Name != nil {
		in.Name = new(check.Text(holderPath(index, "name"), *in.Name, maxName))
	}
	for i, role := range in.Roles {
		// The schema has checked the name, but lets a variable have it in any letter case.
		in.Roles[i], _ = identity.ParseRole(string(role))
	}
	in.Roles = slices.Compact(slices.Sorted(slices.Values(in.Roles)))
}

// checkDistinct also refuses two email addresses that differ only in letter case, which would give one person two votes.
func checkDistinct(holders []*Input) error {
	firstAt := make(map[string]int, len(holders))
	for i, holder := range holders {
		id := holder.UserID
		if strings.Contains(id, "@") {
			id = strings.ToLower(id)
		}
		if first, seen := firstAt[id]; seen {
			return input.Invalid(holderPath(i, "userId"), "is the same user as %s", holderPath(first, "userId"))
		}
		firstAt[id] = i
	}
	return nil
}

func (in *Input) pass() *Pass {
	names := make([]string, len(in.Roles))
	for i, role := range in.Roles {
		names[i] = string(role)
	}
	return &Pass{UserID: in.UserID, Name: in.Name, RoleNames: strings.Join(names, " "), ExpiresAt: in.ExpiresAt}
}
