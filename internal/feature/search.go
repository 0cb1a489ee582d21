package feature

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/store"
)

// maxSearch is the longest question, so that a whole one can be pasted.
const maxSearch = 500

// Turkish pairs i with İ and ı with I. A word is found in either letter case only if all four are one letter.
var dottedI = strings.NewReplacer("i\u0307", "i", "ı", "i")

// searchable is the form in which texts are compared: as they look, and in one letter case.
func searchable(text string) string {
	return dottedI.Replace(cases.Fold().String(input.Appearance(text)))
}

// Matcher returns a test for whether a text has what was typed into a search, or nil if nothing was.
func Matcher(typed *string) (func(text string) bool, error) {
	if typed == nil || input.Blank(*typed) {
		return nil, nil
	}
	var check input.Check
	text := check.Text("search", *typed, maxSearch)
	if check.Err() != nil {
		return nil, check.Err()
	}
	wanted := searchable(text)
	return func(text string) bool { return strings.Contains(searchable(text), wanted) }, nil
}

// Search returns a filter for the rows of a table with a Creation that have some typed text in one of the columns.
// With nothing typed, it lets all rows through.
//
// The texts are compared here and not in SQL, because SQLite knows the letter case of ASCII alone, and what
// PostgreSQL knows depends on the locale that the database was created with.
func Search(ctx context.Context, sql *store.SQL, typed *string, table string, columns ...string) (func(*gorm.DB) *gorm.DB, error) {
	matches, err := Matcher(typed)
	if matches == nil {
		return func(query *gorm.DB) *gorm.DB { return query }, err
	}
	found, err := store.Result(ctx, sql.Read, func(db *gorm.DB) ([]int64, error) { return rowsWith(db.Table(table), columns, matches) })
	return func(query *gorm.DB) *gorm.DB {
		if len(found) == 0 {
			return query.Where("false")
		}
		return query.Where("number IN (SELECT item FROM ? AS found)", store.Values(found))
	}, err
}

func rowsWith(table *gorm.DB, columns []string, matches func(string) bool) (found []int64, err error) {
	var number int64
	texts, places := make([]string, len(columns)), []any{&number}
	for i := range texts {
		places = append(places, &texts[i])
	}
	var passed int
	if err := store.EachRow(table.Select(append([]string{"number"}, columns...)), places, func() {
		passed++
		if slices.ContainsFunc(texts, matches) {
			found = append(found, number)
		}
	}); err != nil {
		return nil, err
	}
	return found, share.Scanned(table.Statement.Context, passed)
}
