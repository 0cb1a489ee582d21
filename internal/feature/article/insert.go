package article

import (
	"encoding/json"
	"net/netip"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/identity/pseudonym"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// newRow is the columns that a new article has, in types that store.Insert takes.
type newRow struct {
	ID                              int64
	Title, Link, LinkDigest, Poster string
	PosterPseudonym, PosterName     *string
	GroupNames                      string
	PostedAt, VotingEndsAt          clock.Time
	Settled                         bool
	Votes, ImportedVotes            int
}

// TableName tells GORM where articles are kept.
func (newRow) TableName() string { return Row{}.TableName() }

// nextID returns the next article's id, which stays free while the caller has the partition's lock on edits.
// A sequence would leave a gap for each refused post.
func nextID(tx *gorm.DB) (id int64, err error) {
	err = tx.Model(&Row{}).Select("COALESCE(MAX(id), 0) + 1").Scan(&id).Error
	return id, err
}

// insert adds articles with their groups and their posters' votes, in as many statements for a thousand as for one.
func insert(tx *gorm.DB, rows []*Row, address netip.Addr, voteID func(*Row) int64) error {
	posters := make([]string, len(rows))
	for i, row := range rows {
		posters[i] = row.Poster
	}
	pseudonyms, err := pseudonym.Assign(tx, posters...)
	if err != nil {
		return err
	}
	added, votes := make([]newRow, len(rows)), make([]vote.Vote, len(rows))
	for i, row := range rows {
		// The row has a copy of the pseudonym, so that reading an article needs no second look-up.
		if name, has := pseudonyms[row.Poster]; has {
			row.PosterPseudonym = &name
		}
		groups, _ := json.Marshal(row.Groups) // Any list of texts can be encoded.
		added[i] = newRow{
			ID: row.ID, Title: row.Title, Link: row.Link, LinkDigest: row.LinkDigest, Poster: row.Poster,
			PosterPseudonym: row.PosterPseudonym, PosterName: row.PosterName, GroupNames: string(groups),
			PostedAt: row.PostedAt, VotingEndsAt: row.VotingEndsAt, Settled: row.Settled, Votes: row.Votes, ImportedVotes: row.ImportedVotes,
		}
		command := journal.Command{Entity: row.Key(), Voter: journal.Voter{ID: row.Poster}, Address: address}
		votes[i] = vote.Of(&journal.Effect{Command: command, ID: voteID(row), At: row.PostedAt}, 0, "")
	}
	if err := store.Insert(added).Run(tx); err != nil {
		return err
	}
	if err := fileInGroups(tx, rows...); err != nil {
		return err
	}
	return store.Insert(votes).Run(tx)
}
