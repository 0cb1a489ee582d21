package event

import (
	"context"
	"fmt"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/store"
)

// Page is some events, and where a reader goes on.
type Page struct {
	Events  []*Row
	Next    string
	HasMore bool
}

// List returns the first events after a cursor, of some types or with nil of all.
func List(ctx context.Context, sql *store.SQL, types []Type, request page.Request) (found Page, err error) {
	if err := page.CheckFirst(request.First); err != nil {
		return found, err
	}
	err = sql.Snapshot(ctx, func(db *gorm.DB) error {
		from, last, err := span(db, request.After)
		if err != nil {
			return err
		}
		query := db.Where("id > ?", from.Number).Order("id").Limit(request.First + 1)
		if types != nil {
			query = query.Where("type IN ?", types)
		}
		if err := query.Find(&found.Events).Error; err != nil {
			return err
		}
		// The last page leads past the events of other types too. Otherwise a reader of a rare type would be refused once those are dropped.
		if found.HasMore = len(found.Events) > request.First; found.HasMore {
			if found.Events, last = found.Events[:request.First], from; request.First > 0 {
				last = found.Events[request.First-1]
			}
		}
		found.Next = last.ID()
		return nil
	})
	return found, err
}

// span returns the event that a cursor names, or with none the place before the oldest, and the newest event.
func span(db *gorm.DB, cursor *string) (from, last *Row, err error) {
	var dropped int64
	if err := db.Table("installation").Select("last_dropped_event").Scan(&dropped).Error; err != nil {
		return nil, nil, err
	}
	from, last = &Row{Number: dropped}, &Row{Number: dropped}
	if err := db.Raw("SELECT * FROM events ORDER BY id DESC LIMIT 1").Scan(last).Error; err != nil {
		return nil, nil, err
	}
	if cursor == nil {
		return from, last, nil
	}
	typed := input.Trim(*cursor)
	if _, err := fmt.Sscanf(typed, idForm, &from.Number, (*int64)(&from.At)); err != nil || from.ID() != typed {
		return nil, nil, fault.New(fault.BadUserInput, "after is %.40q, which is not a cursor of events", typed)
	}
	var matches int64
	switch err := db.Model(&Row{}).Where("id = ? AND at = ?", from.Number, from.At).Count(&matches).Error; {
	case err != nil:
		return nil, nil, err
	case from.Number < dropped:
		return nil, nil, fault.New(fault.BadUserInput, "events after this cursor have been dropped, since they are kept for 30 days; read the records afresh, and go on with no cursor")
	case from.Number > dropped && matches == 0:
		return nil, nil, fault.New(fault.BadUserInput, "this cursor is of another database, or of a time after the backup that this one was restored from")
	}
	return from, last, nil
}
