// Package articles tests articles, their rankings, their moderation and their import.
package articles

import (
	"testing"

	"github.com/ovation/ovation/internal/e2e/kit"
)

type vars = kit.Vars

func TestMain(m *testing.M) { kit.Main(m) }
