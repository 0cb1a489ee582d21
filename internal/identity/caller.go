// Package identity says who is calling: tokens, roles, guests and the client's address.
package identity

import (
	"slices"
	"time"
)

// Role is a value of the schema's Role.
type Role string

// The roles that a token may carry.
const (
	Admin    Role = "ADMIN"
	Observer Role = "OBSERVER"
	Checkout Role = "CHECKOUT"
)

// Caller is the bearer of a good token. A guest and a user with the same ID are different callers.
// ID is at most 255 code points of valid UTF-8 with no NUL, so it is safe in any store.
type Caller struct {
	ID        string
	Name      *string
	Guest     bool
	Roles     []Role
	ExpiresAt time.Time
}

// Has reports whether the caller may act in a role; an admin may act in all. A nil caller has none.
func (c *Caller) Has(role Role) bool {
	return c != nil && (slices.Contains(c.Roles, role) || slices.Contains(c.Roles, Admin))
}

// IsStaff reports whether the caller may read all that an admin can.
func (c *Caller) IsStaff() bool { return c.Has(Observer) }
