package document

import (
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// This file says what a field can cost at worst, whatever the stores hold.

const (
	// MaxResultCost is the most that an execution may really cost.
	MaxResultCost = 100_000

	// A scan may read any number of rows, and a change stops an entity's votes for a moment.
	scanCost, changeCost = 12_000, 10_000
	// longestList is a poll's options, and is assumed of any list that nothing else bounds.
	longestList = 200
	// A poll is read with all its options, even if none is selected.
	pollCost          = longestList
	aliasBytesPerCost = 24
	// BytesPerCost is how much of an alias or a text costs as much as a field.
	BytesPerCost = 64
)

var (
	shorterLists = map[string]int{"userErrors": 1, "unlocks": maxPageSize}
	longTexts    = map[string]int{"imageUrl": 8, "link": 8, "detail": 8, "label": 1}

	// scanning has the fields that may pass over rows: always, or when they get one of these arguments.
	scanning = map[string][]string{
		"timeline": nil, "votes": nil, "voteSources": nil, "voids": nil, "usersLike": nil, "polls": {"search"}, "coupons": {"search"},
		"articles": {"postedSince", "offset", "votedByViewer"}, "redemptions": {"from", "until"}, "redemptionTotals": nil, "codes": {"used"},
	}
)

// worstExtra is what a field can cost beyond its OwnCost.
func (e *estimator) worstExtra(field *ast.Field) int {
	extra := len(field.Alias) / aliasBytesPerCost
	switch {
	case e.scans(field):
		return extra + scanCost
	case field.ObjectDefinition.Name == "Mutation" && effectOfMutation(field.Name) >= Changes:
		return extra + changeCost
	}
	return extra + longTexts[field.Name]
}

func (e *estimator) scans(field *ast.Field) bool {
	if field.Name == "totalCount" {
		return strings.HasSuffix(field.ObjectDefinition.Name, "Connection")
	}
	if field.Name == "voterIds" || field.Name == "viewerBallots" {
		return field.ObjectDefinition.Name == "Poll"
	}
	arguments, may := scanning[field.Name]
	if !may || len(field.Definition.Arguments) == 0 {
		return false
	}
	return arguments == nil || slices.ContainsFunc(arguments, func(name string) bool {
		value, _ := e.argument(field, name)
		return value != nil
	})
}

// worstLength is for a list that no argument bounds.
func worstLength(field *ast.Field) int {
	if length, shorter := shorterLists[field.Name]; shorter {
		return length
	}
	return longestList
}
