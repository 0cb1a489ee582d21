package upgrades

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/store"
)

func TestAMigrationThatDeadlocksIsRunAgain(t *testing.T) {
	t.Parallel()
	site := kit.Real(t)
	site.Unmigrated()
	site.Exec("CREATE SEQUENCE tries")
	files := api.ReleasedMigrations(t)
	files["postgres/00004_later.sql"] = &fstest.MapFile{Data: []byte(`-- +goose Up
-- +goose StatementBegin
CREATE TABLE made AS SELECT 1 AS one;
DO $$BEGIN IF nextval('tries') < 3 THEN RAISE deadlock_detected; END IF; END$$;
-- +goose StatementEnd
`)}
	require.NoError(t, site.SQL().Migrate(t.Context(), store.Migrations{FS: files}))
	assert.Equal(t, 1, site.Count("made"))
	assert.Equal(t, 1, site.Count("tries WHERE last_value = 3"))
}
