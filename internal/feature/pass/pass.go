// Package pass has the personal codes that sign their holders in.
package pass

import (
	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/identity"
)

// Pass is the schema's Pass.
type Pass struct {
	UserID    string
	Name      *string
	Roles     []identity.Role
	Code      *string
	CreatedAt clock.Time
	ExpiresAt *clock.Time
}

// Input is the schema's PassInput.
type Input struct {
	UserID    string
	Name      *string
	Roles     []identity.Role
	ExpiresAt *clock.Time
}
