package document_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/transport/document"
)

var (
	readKinds     = []string{"FREE", "LOOKUP", "SCAN"}
	mutationKinds = []string{"VOTE", "SIGN_IN", "ORDER", "CHANGE", "VOID", "ERASURE"}
)

// apiSchema loads the API's schema with more definitions.
func apiSchema(t *testing.T, more string) *ast.Schema {
	text, err := os.ReadFile("../../../schema.graphqls")
	require.NoError(t, err)
	return gqlparser.MustLoadSchema(&ast.Source{Input: string(text) + more})
}

func said(directives ast.DirectiveList, name string) string {
	if cost := directives.ForName("cost"); cost != nil && cost.Arguments.ForName(name) != nil {
		return cost.Arguments.ForName(name).Value.Raw
	}
	return ""
}

// whatIsMissing says how a field's @cost falls short, or returns "".
func whatIsMissing(schema *ast.Schema, object *ast.Definition, field *ast.FieldDefinition) string {
	kind, isList := said(field.Directives, "kind"), field.Type.Elem != nil
	longest, _ := strconv.Atoi(said(field.Directives, "longest"))
	_, badExtra := strconv.ParseUint("0"+said(field.Directives, "extra"), 10, 31)
	ofObjects := !schema.Types[field.Type.Name()].IsLeafType()
	inConnection := strings.HasSuffix(object.Name, "Connection")
	paged := field.Arguments.ForName("first") != nil
	sized := inConnection || paged || field.Arguments.ForName("ids") != nil
	needsKind := object == schema.Query || object == schema.Subscription || len(field.Arguments) > 0 ||
		(inConnection && field.Name == "totalCount") || (isList && !ofObjects)
	switch {
	case object == schema.Mutation && !slices.Contains(mutationKinds, kind):
		return fmt.Sprintf("@cost(kind:) with one of %v", mutationKinds)
	case object != schema.Mutation && (needsKind || kind != "") && !slices.Contains(readKinds, kind):
		return fmt.Sprintf("@cost(kind:) with one of %v", readKinds)
	case kind == "FREE" && len(field.Arguments) > 0:
		return "LOOKUP or SCAN, since it has arguments"
	case isList && ofObjects && !sized && kind != "SCAN" && longest < 1:
		return "@cost(longest:), or kind: SCAN if nothing bounds it"
	case strings.HasSuffix(field.Type.Name(), "Connection") && !paged:
		return "the argument first"
	case badExtra != nil:
		return "a whole number for extra"
	case slices.ContainsFunc(field.Arguments, func(argument *ast.ArgumentDefinition) bool {
		return argument.Directives.ForName("cost") != nil && said(argument.Directives, "kind") != "SCAN"
	}):
		return "kind: SCAN in its argument's @cost"
	}
	return ""
}

func unpriced(schema *ast.Schema) (problems []string) {
	for _, object := range schema.Types {
		for _, field := range object.Fields {
			if object.BuiltIn || object.Kind == ast.InputObject || strings.HasPrefix(field.Name, "__") {
				continue
			}
			if missing := whatIsMissing(schema, object, field); missing != "" {
				problems = append(problems, fmt.Sprintf("%s.%s needs %s", object.Name, field.Name, missing))
			}
		}
	}
	return problems
}

func TestTheSchemaSaysWhatEachListAndRootFieldCosts(t *testing.T) {
	assert.Empty(t, unpriced(apiSchema(t, "")))
}

func TestAFieldWithoutItsCostIsFound(t *testing.T) {
	for _, added := range []string{
		`Query { added: Int }`,
		`Query { added: Int @cost(kind: VOTE) }`,
		`Query { added(id: ID): Int @cost(kind: FREE) }`,
		`Query { added(id: ID @cost(kind: LOOKUP)): Int @cost(kind: LOOKUP) }`,
		`Query { added: PollConnection @cost(kind: LOOKUP) }`,
		`Subscription { added: Int }`,
		`Mutation { added: Int }`,
		`Mutation { added: Int @cost(kind: LOOKUP) }`,
		`Poll { added: [ID] }`,
		`Poll { added: [Ballot] @cost(kind: LOOKUP) }`,
		`Poll { added(id: ID): Int }`,
		`Poll { added: Int @cost(kind: SCANS) }`,
		`Poll { added: String @cost(extra: -8) }`,
	} {
		problems := unpriced(apiSchema(t, "extend type "+added))
		if assert.Len(t, problems, 1, added) {
			assert.Contains(t, problems[0], ".added needs")
		}
	}
}

func TestTheWorstCostAndTheLaneFollowTheSchema(t *testing.T) {
	documents := document.NewCatalog(apiSchema(t, ""))
	const search = `query($text: String) { coupons(first: 2, search: $text) { nodes { id } } }`
	for _, row := range []struct {
		text      string
		variables map[string]any
		cost      document.Cost
	}{
		{text: `{ viewer { id } }`, cost: document.Cost{Estimate: 2, Worst: 2}},
		{text: `{ poll(id: 1) { options { label imageUrl } } }`, cost: document.Cost{Estimate: 101 + 10*2, Worst: 101 + 200 + 200*(2+9)}},
		{text: `{ poll(id: 1) { unlocks { id } } }`, cost: document.Cost{Estimate: 200 + 10, Worst: 200 + 200 + 100}},
		{text: `{ articles { totalCount } }`, cost: document.Cost{Estimate: 101, Worst: 101 + 12_000}},
		{text: search, cost: document.Cost{Estimate: 103, Worst: 103}},
		{text: search, variables: map[string]any{"text": "ten"}, cost: document.Cost{Estimate: 103, Worst: 103 + 12_000}},
		{text: `mutation { articleVote(id: 1) { userErrors { code } } }`, cost: document.Cost{Estimate: 111, Worst: 102, Lane: share.Votes}},
		{
			text: `mutation { ... { pollClose(id: 1) { __typename } } articleVote(id: 1) { __typename } }`,
			cost: document.Cost{Estimate: 202, Worst: 202 + 10_000, Lane: share.Changes},
		},
	} {
		doc, err := documents.Parse(row.text)
		require.NoError(t, err)
		operation, err := doc.Operation("")
		require.NoError(t, err)
		_, cost, err := operation.Bind(row.variables)
		require.NoError(t, err)
		assert.Equal(t, row.cost, cost, row.text)
	}
}
