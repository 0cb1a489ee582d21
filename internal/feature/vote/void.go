package vote

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

// holdPause lets the commands that were declined during one hold get through before the next.
const holdPause = 60 * time.Millisecond

// Flip changes the status of the chosen votes in the targets whose ids are in open. It returns those votes, and what each adds to the counts: 1 or -1.
type Flip func(tx *gorm.DB, now clock.Time, open []string) (flipped []Vote, weight int, err error)

// Target is the articles or the polls.
type Target interface {
	// FlipVotes calls flip under one hold on the targets in ids, and updates their counts. A target whose votes cannot
	// change is refused if named is set, which means that the filter named it, and is otherwise skipped.
	FlipVotes(ctx context.Context, ids []string, named bool, flip Flip) error
}

// Stores is what a correction works on.
type Stores struct {
	SQL             *store.SQL
	Articles, Polls Target
}

// Correction is a request to void or to restore votes.
type Correction struct {
	Filter Filter `json:"filter"`
	AtMost int    `json:"atMost"`
	Reason string `json:"reason"`
	// Count is how many votes have changed so far.
	Count int `json:"count"`
	// VoidID is set once a void has its first entry in the log.
	VoidID *int64 `json:"-"`
}

// Void stops counting the matching votes. If it is cut off, it has changed Count of them, and can be repeated.
func (c *Correction) Void(ctx context.Context, in Stores, actor *identity.Caller) error {
	f := &flipper{Correction: c, action: audit.Action{Actor: actor, Name: voidAction, Moderating: true}, from: Counted, to: Voided}
	err := f.run(ctx, in)
	c.VoidID = f.firstID
	return err
}

// Restore counts the matching voided votes again.
func (c *Correction) Restore(ctx context.Context, in Stores, actor *identity.Caller) error {
	return (&flipper{Correction: c, action: audit.Action{Actor: actor, Name: "votesRestore", Moderating: true}, from: Voided, to: Counted}).run(ctx, in)
}

// flipper is one correction in progress.
type flipper struct {
	*Correction
	action   audit.Action
	from, to Status
	search   *Search
	// firstID is the id of its first entry in the audit log.
	firstID *int64
}

func (f *flipper) run(ctx context.Context, in Stores) error {
	steps, err := f.plan(ctx, in.SQL)
	if err != nil {
		return err
	}
	for i, next := range steps {
		if i > 0 && !clock.Pause(ctx, holdPause) {
			return fault.Outage(ctx.Err())
		}
		target := in.Articles
		if next.inPolls {
			target = in.Polls
		}
		if err := f.apply(ctx, target, next); err != nil {
			return err
		}
	}
	return nil
}
