package document

import (
	"cmp"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ovation/ovation/internal/base/fault"
)

const (
	// The standard introspection query is 15 deep and has about 230 selections.
	maxDepth      = 20
	maxSelections = 1000
	maxAliases    = 50
	// Validation compares each two fields that share a place in the response.
	maxRepeats = 50
)

// shape counts a document with its fragments written out. It stops at the first limit, so it takes
// at most maxSelections steps however often the fragments double.
type shape struct {
	fragments           ast.FragmentDefinitionList
	selections, aliases int
	// entered is true for a fragment that is being counted, and false for one that has been.
	entered map[*ast.FragmentDefinition]bool
	// repeats counts the fields at each place in the response.
	repeats map[place]*int
}

// place is a name in the response. It knows the place above it by that one's counter.
type place struct {
	above *int
	name  string
}

func checkShape(syntax *ast.QueryDocument) (aliases int, err error) {
	s := shape{fragments: syntax.Fragments, entered: map[*ast.FragmentDefinition]bool{}, repeats: map[place]*int{}}
	for _, operation := range syntax.Operations {
		if err := s.count(operation.SelectionSet, new(int), 1); err != nil {
			return 0, err
		}
	}
	// Validation also works through the fragments that nothing uses.
	for _, fragment := range syntax.Fragments {
		if _, used := s.entered[fragment]; !used {
			if err := s.countFragment(fragment, new(int), 1); err != nil {
				return 0, err
			}
		}
	}
	return s.aliases, nil
}

func (s *shape) count(selections ast.SelectionSet, above *int, depth int) (err error) {
	for _, selection := range selections {
		if s.selections++; s.selections > maxSelections {
			return fault.New(fault.LimitExceeded, "the document has more than %d selections once its fragments are written out", maxSelections)
		}
		switch selection := selection.(type) {
		case *ast.Field:
			err = s.countField(selection, place{above, selection.Alias}, depth)
		case *ast.InlineFragment:
			err = s.count(selection.SelectionSet, above, depth+1)
		case *ast.FragmentSpread:
			err = s.countFragment(s.fragments.ForName(selection.Name), above, depth)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *shape) countField(field *ast.Field, at place, depth int) error {
	if depth > maxDepth {
		return fault.New(fault.LimitExceeded, "the document is more than %d levels deep", maxDepth)
	}
	s.repeats[at] = cmp.Or(s.repeats[at], new(int))
	if *s.repeats[at]++; *s.repeats[at] > maxRepeats {
		return fault.New(fault.LimitExceeded, "the document selects %s more than %d times in one place", field.Alias, maxRepeats)
	}
	if field.Alias != field.Name {
		if s.aliases++; s.aliases > maxAliases {
			return fault.New(fault.LimitExceeded, "the document has more than %d aliases", maxAliases)
		}
	}
	return s.count(field.SelectionSet, s.repeats[at], depth+1)
}

// countFragment leaves a missing fragment and a cycle for validation to name.
func (s *shape) countFragment(fragment *ast.FragmentDefinition, above *int, depth int) error {
	if fragment == nil || s.entered[fragment] {
		return nil
	}
	s.entered[fragment] = true
	defer func() { s.entered[fragment] = false }()
	return s.count(fragment.SelectionSet, above, depth)
}
