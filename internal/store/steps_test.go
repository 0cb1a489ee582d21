package store_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/store"
)

func TestMain(m *testing.M) { kit.Main(m) }

func TestStepsSeeEarlierOnesAndCommitAllOrNothing(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Exec("CREATE TABLE numbers (n INTEGER PRIMARY KEY)")
		var seen []int
		read := func(db *gorm.DB) *gorm.DB { return db.Table("numbers").Order("n").Pluck("n", &seen) }
		add := func(n int) store.Step { return store.Exec("INSERT INTO numbers VALUES (?)", n) }
		write := func(first store.Step, last ...store.Step) error {
			return site.SQL().WriteSteps(t.Context(), []store.Step{first}, func(*gorm.DB) ([]store.Step, error) { return last, nil })
		}
		require.NoError(t, write(add(1), add(2), read))
		assert.Equal(t, []int{1, 2}, seen)

		assert.True(t, store.IsViolation(write(add(3), add(1), read)))
		require.NoError(t, site.SQL().ReadSteps(t.Context(), read))
		assert.Equal(t, []int{1, 2}, seen)
	})
}

func TestAWriteThatIgnoresAFailedStatementIsNoSuccess(t *testing.T) {
	site := kit.Real(t)
	assert.Error(t, site.SQL().Write(t.Context(), func(tx *gorm.DB) error {
		tx.Exec("SELECT 1 / 0")
		return nil
	}))
}

func TestStepsWhoseConnectionIsLostAreAnOutage(t *testing.T) {
	site := kit.Real(t)
	var ended []bool
	err := site.SQL().ReadSteps(t.Context(), func(db *gorm.DB) *gorm.DB {
		return db.Raw("SELECT pg_terminate_backend(pg_backend_pid())").Find(&ended)
	})
	assert.Equal(t, fault.Unavailable, fault.CodeOf(err))
}
