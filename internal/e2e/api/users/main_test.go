// Package users tests tokens, guests, permissions, bans and erasure.
package users

import (
	"testing"

	"github.com/ovation/ovation/internal/e2e/kit"
)

type vars = kit.Vars

func TestMain(m *testing.M) { kit.Main(m) }
