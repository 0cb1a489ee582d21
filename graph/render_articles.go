package graph

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/internal/feature/article"
)

var (
	articleTypes = []string{"Article"}
	// sameForAll has the fields that are made of an article's row alone, unless it is anonymous. Any other is rendered for each caller.
	sameForAll = map[string]bool{
		"__typename": true, "id": true, "title": true, "link": true, "poster": true, "posterName": true, "groups": true, "locked": true,
		"body": true, "key": true, "status": true,
		"postedAt": true, "votingEndsAt": true, "votingOpen": true, "votes": true, "score": true, "hotScore": true,
	}
)

// sameArticles is some fields of the articles of one read.
type sameArticles struct {
	first  *article.Row
	fields string
}

// renderArticles cuts the selection into runs of fields that are the same for all callers, and runs that are not.
func (r renderer) renderArticles(ctx context.Context, articles []*article.Article) graphql.Marshaler {
	anyAnonymous := slices.ContainsFunc(articles, (*article.Article).IsAnonymous)
	isShared := func(field graphql.CollectedField) bool {
		return sameForAll[field.Name] && (!anyAnonymous || !strings.HasPrefix(field.Name, "poster"))
	}
	var runs [][][]byte
	size := 0
	for fields := graphql.CollectFieldsCtx(ctx, articleTypes); len(fields) > 0; {
		length := 1
		for length < len(fields) && isShared(fields[length]) == isShared(fields[0]) {
			length++
		}
		run := r.runOf(ctx, articles, fields[:length], isShared(fields[0]))
		if run == nil {
			return graphql.Null
		}
		runs, size, fields = append(runs, run), size+sizeOf(run), fields[length:]
	}
	text := append(make(rendering, 0, size+len(articles)*(len(runs)+2)+1), '[')
	for i := range articles {
		text = append(text, '{')
		for j, run := range runs {
			if j > 0 {
				text = append(text, ',')
			}
			text = append(text, run[i]...)
		}
		text = append(text, '}', ',')
	}
	text[len(text)-1] = ']'
	return &text
}

func (r renderer) runOf(ctx context.Context, articles []*article.Article, fields []graphql.CollectedField, isShared bool) [][]byte {
	if !isShared {
		return r.renderRun(ctx, articles, fields)
	}
	key := sameArticles{first: articles[0].Row, fields: namesOf(fields)}
	run, found := r.articles.Get(key)
	if !found {
		if run = r.renderRun(ctx, articles, fields); run != nil && sizeOf(run) <= maxRenderingBytes {
			r.articles.Add(key, run)
		}
	}
	return run
}

// renderRun returns each article's fields with no braces around them, or nil if one that cannot be null has failed.
// The articles take turns, since the only fields that wait for a store share one read.
func (r renderer) renderRun(ctx context.Context, articles []*article.Article, fields []graphql.CollectedField) [][]byte {
	selections := make(ast.SelectionSet, len(fields))
	for i, field := range fields {
		// A field that was selected twice has the selections of both.
		merged := *field.Field
		merged.SelectionSet = field.Selections
		selections[i] = &merged
	}
	var buffer bytes.Buffer
	parts, run := generated.PartsOf(ctx, r.schema), make([][]byte, len(articles))
	for i, of := range articles {
		object := parts.Article(atElement(ctx, articles, i), selections, of)
		if object == graphql.Null {
			return nil
		}
		start := buffer.Len()
		object.MarshalGQL(&buffer)
		run[i] = buffer.Bytes()[start+1 : buffer.Len()-1]
	}
	return run
}

func sizeOf(run [][]byte) (size int) {
	for _, fields := range run {
		size += len(fields)
	}
	return size
}
