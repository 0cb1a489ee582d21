package graph

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/coupon"
	"github.com/ovation/ovation/internal/feature/poll"
)

// These inputs reach Go as maps, so the compiler would not notice a field that no row declares.
func TestEveryFieldOfAnInputIsDeclaredInItsRow(t *testing.T) {
	schema := generated.NewExecutableSchema(generated.Config{}).Schema()
	for entity, declared := range map[string][]string{
		"Poll":   append(poll.Fields.Names(), "reopen", "ifVoterListId"),
		"Board":  board.Fields.Names(),
		"Coupon": coupon.Fields.Names(),
	} {
		var inSchema []string
		for _, field := range slices.Concat(schema.Types[entity+"CreateInput"].Fields, schema.Types[entity+"UpdateInput"].Fields) {
			inSchema = append(inSchema, field.Name)
		}
		slices.Sort(inSchema)
		assert.ElementsMatch(t, slices.Compact(inSchema), declared, entity)
	}
}
