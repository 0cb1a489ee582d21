// Package identity says who is calling: tokens, roles, guests and the client's address.
package identity

import (
	"slices"
	"time"
)

// Role is a value of the schema's Role.
type Role string

const (
	Admin     Role = "ADMIN"
	Observer  Role = "OBSERVER"
	Checkout  Role = "CHECKOUT"
	Display   Role = "DISPLAY"
	Moderator Role = "MODERATOR"
)

// Caller is the bearer of a good token.
// ID is at most 255 code points of valid UTF-8 with no NUL, so it is safe in any store.
type Caller struct {
	ID   string
	Name *string
	// Guest is set for anyone who has not signed up. A guest has no name and no roles.
	Guest bool
	// Anonymous is set for a guest whose token is an identity provider's. They keep their ID when they sign up,
	// so they are the same voter as the user with that ID. Ovation's own guests never are.
	Anonymous bool
	Roles     []Role
	ExpiresAt time.Time
	// PassID is set if the token came from a pass, and is refused once that pass has ended.
	PassID string

	// issuedAt is zero if the token does not say.
	issuedAt    time.Time
	revocations *Revocations
	// issued is the caller as the token describes them. It is nil unless a ban or an erasure has taken a role away.
	issued *Caller
}

// Has reports whether the caller may act in a role; an admin may act in all. A nil caller has none.
func (c *Caller) Has(role Role) bool {
	return c != nil && (slices.Contains(c.Roles, role) || slices.Contains(c.Roles, Admin))
}

// IsStaff reports whether the caller may read all that an admin can.
func (c *Caller) IsStaff() bool { return c.Has(Observer) }

// IsStaffOrModerator reports whether the caller may read what moderating needs: removed articles, their votes, posters' ids and bans.
func (c *Caller) IsStaffOrModerator() bool { return c.IsStaff() || c.Has(Moderator) }

// Without returns the caller less some roles.
func (c *Caller) Without(roles ...Role) *Caller {
	lesser := *c
	lesser.issued = c.AsIssued()
	lesser.Roles = slices.DeleteFunc(slices.Clone(c.Roles), func(held Role) bool { return slices.Contains(roles, held) })
	return &lesser
}

// AsIssued returns the caller with all of the token's roles, even those taken away since. Some roles restrict
// a token, as Display does, and a ban must not lift that restriction.
func (c *Caller) AsIssued() *Caller {
	if c == nil || c.issued == nil {
		return c
	}
	return c.issued
}

// OnlyDisplays reports whether the token was issued with the role Display and no other.
func (c *Caller) OnlyDisplays() bool {
	return c != nil && slices.Equal(c.AsIssued().Roles, []Role{Display})
}

// Access is how much callers see, apart from what is their own. Each level includes those before it.
type Access uint8

const (
	PublicAccess Access = iota
	// DisplayAccess adds the counts that a poll hides.
	DisplayAccess
	StaffAccess
)

// Access returns how much the caller sees.
func (c *Caller) Access() Access {
	switch {
	case c.IsStaff():
		return StaffAccess
	case c.Has(Display):
		return DisplayAccess
	}
	return PublicAccess
}
