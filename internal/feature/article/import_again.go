package article

import (
	"cmp"
	"fmt"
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
}

// reading is a time that a row may have been given.
type reading struct {
	Line           int64
	Digest, Poster string
	At             clock.Time
}

// find returns the lines of such rows. nextID is the id that the next article will get.
func (e *earlierRuns) find(db *gorm.DB, rows []importedRow, nextID int64) (map[int]bool, error) {
	if e.firstID = cmp.Or(e.firstID, nextID); e.firstID == 1 {
		return nil, nil
	}
	var wanted, found []reading
	exact := map[reading]bool{}
	for _, row := range rows {
		for _, at := range row.readings {
			wanted = append(wanted, reading{int64(row.line), row.article.LinkDigest, row.article.Poster, at})
			exact[reading{Digest: row.article.LinkDigest, Poster: row.article.Poster, At: row.article.PostedAt}] = true
		}
	}
	err := store.Lookup(db, wanted, "articles", inAnotherZone).Where("found.id < ?", e.firstID).
		Select("wanted.line, wanted.digest, wanted.poster, found.posted_at AS at").Scan(&found).Error
	lines := map[int]bool{}
	for _, match := range found {
		// An article that has just the time of one of the rows is that row's, and no misreading of a repost.
		if !exact[reading{Digest: match.Digest, Poster: match.Poster, At: match.At}] {
			lines[int(match.Line)] = true
		}
	}
	return lines, err
}
