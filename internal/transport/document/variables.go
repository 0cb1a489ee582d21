package document

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"
)

// maxExactFloat is the largest whole number that a float cannot have been rounded to.
const maxExactFloat = 1<<53 - 1

// readVariables checks a request's variables against their types, and adds their defaults.
func (o *Operation) readVariables(given map[string]any) (map[string]any, error) {
	for _, definition := range o.Definition.VariableDefinitions {
		if problem := o.normalizeAt(given, definition.Variable, definition.Type); problem != nil {
			problem.Path = slices.Insert(problem.Path, 0, ast.PathElement(ast.PathName("variable")))
			return nil, badVariable(problem, " ")
		}
	}
	variables, err := validator.VariableValues(o.schema, o.Definition, given)
	if err != nil {
		return nil, badVariable(gqlerror.WrapIfUnwrapped(err), ": ")
	}
	for _, name := range o.notNull {
		if value, set := variables[name]; set && value == nil {
			return nil, coded(errcode.ValidationFailed, gqlerror.Errorf("variable $%s cannot be null where it is used; leave it out for the default", name))
		}
	}
	return variables, nil
}

// badVariable names the variable and its field in the message, which is all that many clients show.
// The validator names them only in the error's path, after the word "variable".
func badVariable(problem *gqlerror.Error, separator string) error {
	if len(problem.Path) > 1 {
		problem.Message = fmt.Sprintf("variable $%.*s%s%s", 2*maxNameBytes, problem.Path[1:], separator, problem.Message)
	}
	return coded(errcode.ValidationFailed, problem)
}

// normalizeAt applies normalize to one member of an object, in place.
func (o *Operation) normalizeAt(object map[string]any, name string, expected *ast.Type) (problem *gqlerror.Error) {
	if value, given := object[name]; given {
		if object[name], problem = o.normalize(value, expected); problem != nil {
			problem.Path = slices.Insert(problem.Path, 0, ast.PathElement(ast.PathName(name)))
		}
	}
	return problem
}

// normalize comes before the validator, which would refuse the Int 1.0, pass on the ID 1.0 as "1.0", and pass on the
// enum "hidden" in a letter case that no resolver knows. A value of the wrong shape is left for the validator.
func (o *Operation) normalize(value any, expected *ast.Type) (_ any, problem *gqlerror.Error) {
	switch value := value.(type) {
	case json.Number:
		return readNumber(value, o.schema.Types[expected.Name()])
	case string:
		for _, known := range o.schema.Types[expected.Name()].EnumValues {
			if strings.EqualFold(value, known.Name) {
				return known.Name, nil
			}
		}
	case []any:
		for i := 0; i < len(value) && expected.Elem != nil; i++ {
			if value[i], problem = o.normalize(value[i], expected.Elem); problem != nil {
				problem.Path = slices.Insert(problem.Path, 0, ast.PathElement(ast.PathIndex(i)))
				return nil, problem
			}
		}
	case map[string]any:
		for _, field := range o.schema.Types[expected.Name()].Fields {
			if problem = o.normalizeAt(value, field.Name, field.Type); problem != nil {
				return nil, problem
			}
		}
	}
	return value, nil
}

// readNumber spells a whole number with digits alone. JSON has one kind of number, so the
// specification counts 1.0 and 1e3 as integers.
func readNumber(number json.Number, expected *ast.Definition) (json.Number, *gqlerror.Error) {
	switch {
	case expected.Kind != ast.Scalar, expected.Name == "Boolean":
		return "", gqlerror.Errorf("is the number %.40s, which is no %s", number, expected.Name)
	case expected.Name != "Int" && (expected.Name != "ID" || !strings.ContainsAny(string(number), ".eE")):
		// An ID of digits alone stays as it is, since a user's may have more than any machine number.
		return number, nil
	}
	switch float, _ := number.Float64(); {
	case math.Abs(float) > maxExactFloat:
		return "", gqlerror.Errorf("is %.40s, which is too large for an %s", number, expected.Name)
	case float != math.Trunc(float):
		return "", gqlerror.Errorf("is %.40s, but a number that is an %s must be whole", number, expected.Name)
	default:
		return json.Number(strconv.FormatInt(int64(float), 10)), nil
	}
}
