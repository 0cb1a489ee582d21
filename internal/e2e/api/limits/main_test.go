// Package limits tests that costly queries and large crowds stay within their limits and hold up nobody else.
package limits

import (
	"testing"

	"github.com/ovation/ovation/internal/e2e/kit"
)

type vars = kit.Vars

func TestMain(m *testing.M) { kit.Main(m) }
