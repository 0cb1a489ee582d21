package article

import (
	"context"
	"fmt"
	"hash/maphash"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/ops/records"
	"github.com/ovation/ovation/internal/store"
)

// Any two time zones differ by whole quarters of an hour, and by 26 hours at most.
const zoneStep, widestZoneGap = 15 * time.Minute, 26 * time.Hour

// inAnotherZone matches an article that could be the wanted row, read in another time zone.
// An article that is exactly a day off does not match, since it is more likely a daily repost.
var inAnotherZone = fmt.Sprintf(`found.link_digest = wanted.digest AND found.posted_at BETWEEN wanted.at - %[1]d AND wanted.at + %[1]d
	AND found.poster = wanted.poster AND (found.posted_at - wanted.at) %% %[2]d = 0 AND ABS(found.posted_at - wanted.at) <> %[3]d`,
	widestZoneGap.Milliseconds(), zoneStep.Milliseconds(), (24 * time.Hour).Milliseconds())

// earlierRuns recognises the rows that an earlier import read with another --zone or --dates, and so stored with another
// time. Without it, importing a file again with the right flags would double its articles.
type earlierRuns struct {
	// The board's articles had these ids when this run began. The run's own must not match, or the file's reposts would be skipped.
	lowestID, highestID int64
	// inFile has the hash of each row's reading. An article that equals a row exactly came from that row, and is no misreading of another.
	inFile map[uint64]bool
}

// reading is one time that a row's date could have been read as.
type reading struct {
	Line           int64
	Digest, Poster string
	At             clock.Time
}

var readingSeed = maphash.MakeSeed()

func (r reading) hash() uint64 {
	r.Line = 0
	return maphash.Comparable(readingSeed, r)
}

// findEarlierRuns finds none if there is nothing to recognise: the run has no --zone or --dates, or the board has no articles.
func (i *Import) findEarlierRuns(ctx context.Context, sql *store.SQL) error {
	if i.Times.Zone == nil && i.Times.Order == "" {
		return nil
	}
	runs := &earlierRuns{inFile: map[uint64]bool{}}
	runs.lowestID, _ = i.ids.Bounds()
	if err := sql.Read(ctx, func(db *gorm.DB) (err error) {
		runs.highestID, err = highestID(db, i.ids)
		return err
	}); err != nil || runs.highestID == 0 {
		return err
	}
	i.earlier = runs
	return i.File.Each(ctx, func(record records.Record) error {
		if article := i.readRow(record).article; article != nil {
			runs.inFile[reading{Digest: article.LinkDigest, Poster: article.Poster, At: article.PostedAt}.hash()] = true
		}
		return nil
	})
}

// find returns the lines of the rows that an earlier run has stored with another time.
func (e *earlierRuns) find(db *gorm.DB, rows []importedRow) (map[int]bool, error) {
	if e == nil {
		return nil, nil
	}
	var wanted, found []reading
	for _, row := range rows {
		for _, at := range row.readings {
			wanted = append(wanted, reading{int64(row.line), row.article.LinkDigest, row.article.Poster, at})
		}
	}
	// The + 0 keeps the planner from reading the whole board by its ids.
	err := store.Lookup(db, wanted, "articles", inAnotherZone).Where("found.id + 0 BETWEEN ? AND ?", e.lowestID, e.highestID).
		Select("wanted.line, wanted.digest, wanted.poster, found.posted_at AS at").Scan(&found).Error
	lines := map[int]bool{}
	for _, match := range found {
		if !e.inFile[match.hash()] {
			lines[int(match.Line)] = true
		}
	}
	return lines, err
}
