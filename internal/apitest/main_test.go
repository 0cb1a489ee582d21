// Package apitest tests Ovation through its public API and command line, a file a topic.
package apitest

import (
	"testing"

	"github.com/ovation/ovation/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }
