// Package operations tests what an operator meets: settings, stores, starts and stops, exports, backups and verify.
package operations

import (
	"testing"

	"github.com/ovation/ovation/internal/e2e/kit"
)

type vars = kit.Vars

func TestMain(m *testing.M) { kit.Main(m) }
