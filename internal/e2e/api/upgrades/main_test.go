// Package upgrades tests that what each release stored opens whole, and that a new server runs beside the last release.
package upgrades

import (
	"testing"

	"github.com/ovation/ovation/internal/e2e/kit"
)

type vars = kit.Vars

func TestMain(m *testing.M) { kit.Main(m) }
