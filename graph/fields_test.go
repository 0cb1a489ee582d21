package graph

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/internal/base/field"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/coupon"
	"github.com/ovation/ovation/internal/feature/poll"
)

func namesIn[T any](field.Set[T]) (names []string) {
	for _, member := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		if tag, tagged := member.Tag.Lookup("field"); tagged {
			names = append(names, strings.Split(tag, ",")[0])
		}
	}
	return names
}

// These inputs reach Go as maps, so the compiler would not notice a field that no row declares.
func TestEveryFieldOfAnInputIsDeclaredInItsRow(t *testing.T) {
	schema := generated.NewExecutableSchema(generated.Config{}).Schema()
	for entity, declared := range map[string][]string{
		"Poll":   append(namesIn(poll.Fields), "reopen", "ifVoterListId"),
		"Board":  namesIn(board.Fields),
		"Coupon": namesIn(coupon.Fields),
	} {
		var inSchema []string
		for _, field := range slices.Concat(schema.Types[entity+"CreateInput"].Fields, schema.Types[entity+"UpdateInput"].Fields) {
			inSchema = append(inSchema, field.Name)
		}
		slices.Sort(inSchema)
		assert.ElementsMatch(t, slices.Compact(inSchema), declared, entity)
	}
}
