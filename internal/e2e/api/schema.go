package api

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ovation/ovation/internal/e2e/kit"
)

// Schema reads schema.graphqls.
func Schema(t *testing.T) *ast.Schema {
	text, err := os.ReadFile(filepath.Join(kit.Root(t), "schema.graphqls"))
	require.NoError(t, err)
	return gqlparser.MustLoadSchema(&ast.Source{Input: string(text)})
}

// EveryField selects all of a type that needs no argument, so that a search for leaks also covers a field which the schema gains later.
func EveryField(schema *ast.Schema, typeName string, depth int) (selection string) {
	for _, field := range schema.Types[typeName].Fields {
		needsArgument := slices.ContainsFunc(field.Arguments, func(a *ast.ArgumentDefinition) bool { return a.Type.NonNull && a.DefaultValue == nil })
		// Edges and pages repeat the nodes with cursors, and the coupons that a poll unlocks cost more than one query may.
		if needsArgument || slices.Contains([]string{"edges", "pageInfo", "unlocks"}, field.Name) {
			continue
		}
		if inner := schema.Types[field.Type.Name()]; inner.IsLeafType() {
			selection += field.Name + " "
		} else if depth > 1 {
			if fields := EveryField(schema, inner.Name, depth-1); fields != "" {
				selection += field.Name + " { " + fields + "} "
			}
		}
	}
	return selection
}
