package article

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/store"
)

// Any two time zones differ by whole quarters of an hour, and by 26 hours at most.
const zoneStep, widestZoneGap = 15 * time.Minute, 26 * time.Hour

// inAnotherZone matches an article whose time another zone would make of the wanted one. One that is just a day off is more likely a daily post.
var inAnotherZone = fmt.Sprintf(`found.link_digest = wanted.digest AND found.posted_at BETWEEN wanted.at - %[1]d AND wanted.at + %[1]d
	AND found.poster = wanted.poster AND (found.posted_at - wanted.at) %% %[2]d = 0 AND ABS(found.posted_at - wanted.at) <> %[3]d`,
	widestZoneGap.Milliseconds(), zoneStep.Milliseconds(), (24 * time.Hour).Milliseconds())

// earlierRuns finds the rows that were imported before with another --zone or --dates.
type earlierRuns struct {
	// firstID is that of this run's first article. The run's own articles do not count, or a file's reposts would be lost.
	firstID int64
	// exact has a hash of each row of the file. An article that is just one of those is no misreading of a repost.
	exact map[uint64]bool
}

var readingSeed = maphash.MakeSeed()

func (r reading) hash() uint64 {
	r.Line = 0
	return maphash.Comparable(readingSeed, r)
}

// earlierRuns returns nil if the run has no --zone or --dates, and so corrects none.
func (i *Import) earlierRuns(ctx context.Context) (*earlierRuns, error) {
	if i.Times.Zone == nil && i.Times.Order == "" {
		return nil, nil
	}
	runs := &earlierRuns{exact: map[uint64]bool{}}
	for record, err := range i.File.All() {
		if err != nil || ctx.Err() != nil {
			return nil, errors.Join(err, ctx.Err())
		}
		if article := i.readRow(record).article; article != nil {
			runs.exact[reading{Digest: article.LinkDigest, Poster: article.Poster, At: article.PostedAt}.hash()] = true
		}
	}
	return runs, nil
}

// reading is a time that a row may have been given.
type reading struct {
	Line           int64
	Digest, Poster string
	At             clock.Time
}

// find returns the lines of such rows. nextID is the id that the next article will get.
func (e *earlierRuns) find(db *gorm.DB, rows []importedRow, nextID int64) (map[int]bool, error) {
	if e == nil {
		return nil, nil
	} else if e.firstID = cmp.Or(e.firstID, nextID); e.firstID == 1 {
		return nil, nil
	}
	var wanted, found []reading
	for _, row := range rows {
		for _, at := range row.readings {
			wanted = append(wanted, reading{int64(row.line), row.article.LinkDigest, row.article.Poster, at})
		}
	}
	err := store.Lookup(db, wanted, "articles", inAnotherZone).Where("found.id < ?", e.firstID).
		Select("wanted.line, wanted.digest, wanted.poster, found.posted_at AS at").Scan(&found).Error
	lines := map[int]bool{}
	for _, match := range found {
		if !e.exact[match.hash()] {
			lines[int(match.Line)] = true
		}
	}
	return lines, err
}
