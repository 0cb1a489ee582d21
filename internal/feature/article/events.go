package article

import (
	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/store"
)

// events returns an event of one type for each of some articles that others have been told of.
func events(what event.Type, at clock.Time, rows ...*Row) (made []event.New) {
	for _, row := range rows {
		if !row.Unannounced {
			made = append(made, event.New{Type: what, At: at, ArticleID: new(row.Key())})
		}
	}
	return made
}

// announceChange returns the steps that tell of an edit, unless it has left the article as it was.
func (r *Row) announceChange(before *Row, at clock.Time) []store.Step {
	switch {
	case r.Unannounced && r.Status != Pending:
		r.Unannounced = false
		return append([]store.Step{store.Exec("UPDATE articles SET unannounced = false WHERE id = ?", r.ID)}, event.Record(events(event.ArticlePosted, at, r)...)...)
	case r.readsLike(before) && r.Status == before.Status && gone(r) == gone(before):
		return nil
	}
	return event.Record(events(event.ArticleChanged, at, r)...)
}
