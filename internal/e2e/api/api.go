// Package api has the operations and fixtures that the tests of the public API share. The tests are in the packages
// below it, a package for each feature. A fixture that only one of them needs stays in that package.
package api

import (
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/kit"
)

type vars = kit.Vars

const RefusalFields = `userErrors { code message field }`

// Merged lays overrides over defaults.
func Merged(defaults vars, overrides ...vars) vars {
	for _, override := range overrides {
		maps.Copy(defaults, override)
	}
	return defaults
}

func FromNow(d time.Duration) string { return time.Now().Add(d).UTC().Format(time.RFC3339Nano) }

func AssertRefused(t *testing.T, reply *kit.Reply, code string, field ...string) {
	t.Helper()
	if assert.Equal(t, code, reply.Outcome(), reply) && field != nil {
		assert.Equal(t, field, reply.Field(), reply)
	}
}

func UnderAliases(times int, selection string) (all string) {
	for i := range times {
		all += fmt.Sprintf("a%d: %s ", i, selection)
	}
	return all
}

const AuditQuery = `query($id: ID) { auditLog(targetId: $id, first: 100) { nodes { at actorId action targetId detail } } }`

const FarFuture = "2200-01-01T00:00:00Z"

func BehindProxy(site *kit.Site) *kit.Site {
	site.Settings.TrustedProxies = []string{"127.0.0.1"}
	return site
}
