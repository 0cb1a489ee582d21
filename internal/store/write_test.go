package store_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/e2e/kit"
	"github.com/ovation/ovation/internal/store"
)

func TestStatementsTogetherRunInOrderAndFailAsAWhole(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		site.Exec("CREATE TABLE seats (n INTEGER UNIQUE)")
		site.Exec("INSERT INTO seats VALUES (1)")
		sql := site.SQL()
		together := func(statements ...store.Statement) error {
			return sql.WriteAtOnce(t.Context(), func(db *gorm.DB) error { return sql.Together(db, statements...) })
		}
		free, take := store.Statement{SQL: "UPDATE seats SET n = NULL WHERE n = 1"}, store.Statement{SQL: "INSERT INTO seats VALUES (1)"}
		assert.True(t, store.IsViolation(together(take, free)))
		require.NoError(t, together(free, take))
		assert.Equal(t, 2, site.Count("seats"))

		assert.True(t, store.IsMismatch(together(free, take, store.Statement{SQL: "UPDATE seats SET n = 3 WHERE n = 2", Matches: 1})))
		assert.Equal(t, 2, site.Count("seats"))
	})
}
