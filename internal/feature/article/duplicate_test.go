package article

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/board"
)

const now = 100 * day

// postedAt returns an article by ann that takes votes for a week.
func postedAt(at clock.Time) *Row {
	return &Row{ID: 1, Link: "https://example.com", LinkDigest: "link", Poster: "ann", PostedAt: at, VotingEndsAt: at + 7*day}
}

func removed(row *Row, by Capacity) *Row {
	row.RemovedAt, row.RemovedBy = new(now), &by
	return row
}

func TestWhichArticleKeepsALinkFromBeingPosted(t *testing.T) {
	locked := removed(postedAt(now-day), AsPoster)
	locked.LockedBy = new(AsModerator)
	for name, row := range map[string]struct {
		existing *Row
		blocks   bool
	}{
		"open for one more millisecond":        {postedAt(now - 7*day + 1), true},
		"closed just now":                      {postedAt(now - 7*day), false},
		"removed by its poster":                {removed(postedAt(now-day), AsPoster), false},
		"removed by its poster once locked":    {locked, true},
		"removed by a moderator":               {removed(postedAt(now-day), AsModerator), true},
		"removed by a moderator, and long ago": {removed(postedAt(now-7*day), AsModerator), false},
	} {
		assert.Equal(t, row.blocks, linkIndex{"link": {row.existing}}.duplicateOf(postedAt(now), now) != nil, name)
	}
}

func TestADuplicateThatReadersCanSeeComesFirst(t *testing.T) {
	open, takenDown := postedAt(now-day), removed(postedAt(now-2*day), AsAdmin)
	assert.Same(t, open, linkIndex{"link": {takenDown, open}}.duplicateOf(postedAt(now), now))
	assert.Same(t, open, linkIndex{"link": {open, takenDown}}.duplicateOf(postedAt(now), now))
}

func TestHowAnImportJudgesARow(t *testing.T) {
	byBob := postedAt(day)
	byBob.Poster = "bob"
	for name, row := range map[string]struct {
		imported, existing *Row
		erased, there      bool
		refusal            string
	}{
		"the same row again":              {imported: postedAt(day), existing: postedAt(day), there: true},
		"one that was removed since":      {imported: postedAt(day), existing: removed(postedAt(day), AsModerator), there: true},
		"a closed one beside an open one": {imported: postedAt(day), existing: postedAt(now)},
		"an open one beside an open one":  {imported: postedAt(now - day), existing: postedAt(now), refusal: "duplicate"},
		"another poster at the same time": {imported: postedAt(day), existing: byBob, refusal: "duplicate"},
		"one from the future":             {imported: postedAt(now + 1), existing: postedAt(day), refusal: "future"},
		"one by an erased user":           {imported: postedAt(day), existing: postedAt(day), erased: true, refusal: "erased"},
	} {
		there, refusal := judgeOne(row.imported, &board.Board{}, linkIndex{"link": {row.existing}}, map[string]bool{"ann": row.erased}, now)
		assert.Equal(t, row.there, there, name)
		if row.refusal == "" {
			assert.NoError(t, refusal, name)
		} else {
			assert.ErrorContains(t, refusal, row.refusal, name)
		}
	}
}
