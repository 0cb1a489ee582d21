// Package article has the rules of articles, their votes and their rankings.
package article

import (
	"strconv"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger"
)

// pointsPerVote makes 200 votes worth one day's 86,400 seconds. The hot_score column and rules.lua repeat the number.
const pointsPerVote = 432

// Status is a value of the schema's ArticleStatus.
type Status string

// The statuses.
const (
	Pending Status = "PENDING"
	Open    Status = "OPEN"
	Done    Status = "DONE"
)

// Row is an article as SQL and its head hold it.
type Row struct {
	ID      int64 `gorm:"primaryKey;autoIncrement:false"`
	BoardID string
	Status  Status
	Title   string
	Body    *string `json:",omitzero"`
	// Link is empty for an article that has none. LinkDigest is then that of its first text. An item has none, since its link is never a duplicate.
	Link       string
	LinkDigest string `json:"-"`
	// ItemKey is set for a site's own item. Its Poster is whoever put it there, and has no vote on it.
	ItemKey *string `json:",omitzero"`
	// Poster and PosterName may be private. The API shows PublicPoster and PublicPosterName.
	Poster      string
	PosterGuest bool `json:",omitzero"`
	// Anonymous says that its board was so when it was posted.
	Anonymous       bool     `json:",omitzero"`
	PosterPseudonym *string  `json:",omitzero"`
	PosterName      *string  `json:",omitzero"`
	Groups          []string `gorm:"column:group_names;serializer:json"`
	PostedAt        clock.Time
	VotingEndsAt    clock.Time
	RemovedAt       *clock.Time `json:",omitzero"`
	// EditedAt is when its title, its body or its groups were last changed.
	EditedAt   *clock.Time `json:",omitzero"`
	Settled    bool
	LockedBy   *Capacity `json:",omitzero"`
	RestoredBy *Capacity `json:",omitzero"`
	// These are read only from SQL, so a head leaves them out.
	RemovedBy          *Capacity `json:"-"`
	RemovalReason      *string   `json:"-"`
	RemovalReasonShown bool      `json:"-"`
	IdempotencyKey     *string   `json:"-"`
	InputDigest        *string   `json:"-"`
	// Unannounced is set until it first leaves the review. Until then it has no events.
	Unannounced bool `json:"-"`
	// ImportedVotes is the part of Votes that came from another site, and has no records.
	ImportedVotes int `json:"-"`
	Counts        `json:"-"`
}

// Counts is what votes change.
type Counts struct {
	Votes int `json:"votes"`
}

// TableName tells GORM where articles are kept.
func (Row) TableName() string { return "articles" }

// present is a query for the articles that are not removed.
func present(db *gorm.DB) *gorm.DB { return db.Model(&Row{}).Where("removed_at IS NULL") }

// anyRow returns one of the articles that a query finds, or nil.
func anyRow(query *gorm.DB) (*Row, error) {
	var found []*Row
	if err := query.Limit(1).Find(&found).Error; err != nil || len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// isRanked is the condition of the rankings' indexes, which a query must spell out in order to use them.
const isRanked = "removed_at IS NULL AND status <> 'PENDING'"

// inRedisRankings reports whether the sorted sets have an article. They are only for the board main, since Redis would
// otherwise grow with every board that was ever made.
func inRedisRankings(row *Row) bool {
	return !gone(row) && row.Status != Pending && row.BoardID == board.Main
}

// rankedInRedis is a query for the articles of which inRedisRankings is true.
func rankedInRedis(db *gorm.DB) *gorm.DB {
	_, highest := board.IDRange(0).Bounds()
	return db.Model(&Row{}).Where(isRanked+" AND id <= ?", highest)
}

// gone reports whether an article is missing or removed.
func gone(row *Row) bool { return row == nil || row.RemovedAt != nil }

// Key returns the id as the API, Redis and the votes have it.
func (r *Row) Key() string { return strconv.FormatInt(r.ID, 10) }

// Locked reports whether someone other than the poster has edited the article.
func (r *Row) Locked() bool { return r.LockedBy != nil }

// Score is the points for the votes.
func (r *Row) Score() int64 { return int64(r.Votes) * pointsPerVote }

// HotScore adds the time of posting in seconds, so an older article needs more votes to keep its place.
func (r *Row) HotScore() int64 { return r.PostedAt.Seconds() + r.Score() }

// Article is an article at one instant.
type Article struct {
	*Row
	At    clock.Time
	Board *board.Board

	// callerHasVoted is set on the reply to a vote or an unvote, which then needs no look-up.
	callerHasVoted *bool
	voted          *page.Siblings[*vote.Status]
}

// sharingLookups returns a constructor for the articles of one result. They look up the caller's votes in one query.
func sharingLookups(at clock.Time) func(*Row, *board.Board) *Article {
	voted := &page.Siblings[*vote.Status]{}
	return func(row *Row, on *board.Board) *Article {
		return &Article{Row: row, At: at, Board: on, voted: voted.Add(row.Key())}
	}
}

// isShown is the one rule for who may know of an article, given that its board is there. It asks for the caller only about a
// PENDING one, since asking ends an execution that watchers share.
func isShown(row *Row, caller func() *identity.Caller) bool {
	return !gone(row) && (row.Status != Pending || row.IsKnownTo(caller()))
}

// articleOf returns nil unless the caller may know of the article.
func articleOf(seen ledger.Seen[Row], on *board.Board, caller *identity.Caller) *Article {
	if !isShown(seen.Entity, func() *identity.Caller { return caller }) {
		return nil
	}
	return &Article{Row: seen.Entity, At: seen.At, Board: on}
}

// VotingOpen reports whether the article takes votes at its instant.
func (a *Article) VotingOpen() bool { return a.Status == Open && !a.Settled && !gone(a.Row) }
