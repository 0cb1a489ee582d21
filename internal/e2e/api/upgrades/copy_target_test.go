package upgrades

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestCopyLeavesATargetThatIsNotEmptyAsItIs(t *testing.T) {
	t.Parallel()
	for cause, fill := range map[string]func(*testing.T, *kit.Site){
		"has rows": func(t *testing.T, to *kit.Site) { loadStored(t, to, firstRelease) },
		"the table Orders, which is not Ovation's": func(_ *testing.T, to *kit.Site) {
			to.Unmigrated()
			to.Exec(`CREATE TABLE "Orders" (id INTEGER)`)
		},
	} {
		t.Run(cause, func(t *testing.T) {
			from, to := kit.Embedded(t), kit.Real(t)
			fill(t, to)
			columns := func() (names []string) {
				to.Scan(&names, "SELECT table_name || '.' || column_name FROM information_schema.columns WHERE table_schema = 'public' ORDER BY 1")
				return names
			}
			before := columns()
			api.AssertStoppedWith(t, from.Run("copy", "--to", to.Settings.DatabaseURL), "not empty", cause)
			assert.Equal(t, before, columns())
		})
	}
}

func TestCopyTakesATargetThatNothingUses(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*kit.Site){
		"migrated by a copy that was cut off": func(*kit.Site) {},
		"with a host's schema and an extension's table": func(to *kit.Site) {
			to.Unmigrated()
			to.Exec("CREATE SCHEMA auth")
			to.Exec("CREATE TABLE auth.users AS SELECT 1 AS id")
			to.Exec("CREATE TABLE spatial_ref_sys AS SELECT 1 AS id")
			to.Exec("ALTER EXTENSION plpgsql ADD TABLE spatial_ref_sys")
		},
	} {
		t.Run(name, func(t *testing.T) {
			from, to := kit.Embedded(t), kit.Real(t)
			prepare(to)
			server := from.Start()
			api.CreatePoll(server)
			server.Stop()
			copied := from.Run("copy", "--to", to.Settings.DatabaseURL)
			assert.Zero(t, copied.Status, copied.Stderr)
			assert.Equal(t, 1, to.Count("polls"))
		})
	}
}
