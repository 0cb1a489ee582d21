package document

import (
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// spellEnums gives each enum in a valid variable the schema's spelling. The validator accepts any
// letter case and hands it on, and a resolver would take "hidden" for none of its values.
func spellEnums(schema *ast.Schema, definition *ast.Definition, value any) any {
	if definition.Kind == ast.Scalar {
		return value
	}
	switch value := value.(type) {
	case string:
		for _, known := range definition.EnumValues {
			if strings.EqualFold(value, known.Name) {
				return known.Name
			}
		}
	case []any:
		for i, item := range value {
			value[i] = spellEnums(schema, definition, item)
		}
	case map[string]any:
		for _, field := range definition.Fields {
			if item, given := value[field.Name]; given {
				value[field.Name] = spellEnums(schema, schema.Types[field.Type.Name()], item)
			}
		}
	}
	return value
}
