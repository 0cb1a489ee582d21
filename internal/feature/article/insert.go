package article

import (
	"encoding/json"
	"net/netip"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/identity/pseudonym"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// newRow is the columns that a new article has, in types that store.Insert takes.
type newRow struct {
	ID                                         int64
	BoardID, Status                            string
	Title, Link, LinkDigest, Poster            string
	Body, ItemKey, PosterPseudonym, PosterName *string
	IdempotencyKey, InputDigest                *string
	PosterGuest, Anonymous, Unannounced        bool
	GroupNames                                 string
	PostedAt, VotingEndsAt                     clock.Time
	Settled                                    bool
	Votes, ImportedVotes                       int
}

// TableName tells GORM where articles are kept.
func (newRow) TableName() string { return Row{}.TableName() }

// highestID returns the id of a board's newest article, or 0. The ids above it stay free while the caller has the partition's lock on edits.
// A sequence would leave a gap on main for each refused post.
func highestID(tx *gorm.DB, ids board.IDRange) (id int64, err error) {
	low, high := ids.Bounds()
	err = tx.Model(&Row{}).Select("COALESCE(MAX(id), 0)").Where("id BETWEEN ? AND ?", low, high).Scan(&id).Error
	return id, err
}

// insert adds articles with their groups, their words and their posters' votes, in as many statements for a thousand as for one.
func insert(tx *gorm.DB, rows []*Row, address netip.Addr, voteID func(*Row) int64) error {
	posters := make([]string, len(rows))
	for i, row := range rows {
		posters[i] = row.Poster
	}
	pseudonyms, err := pseudonym.Assign(tx, posters...)
	if err != nil {
		return err
	}
	added, votes := make([]newRow, len(rows)), make([]vote.Vote, 0, len(rows))
	for i, row := range rows {
		// The row has a copy of the pseudonym, so that reading an article needs no second look-up.
		if name, has := pseudonyms[row.Poster]; has {
			row.PosterPseudonym = &name
		}
		row.Unannounced = row.Status == Pending
		added[i] = newRow{
			ID: row.ID, Title: row.Title, Link: row.Link, LinkDigest: row.LinkDigest, Poster: row.Poster,
			BoardID: row.BoardID, Status: string(row.Status), Body: row.Body, ItemKey: row.ItemKey, Anonymous: row.Anonymous,
			IdempotencyKey: row.IdempotencyKey, InputDigest: row.InputDigest, PosterGuest: row.PosterGuest, Unannounced: row.Unannounced,
			PosterPseudonym: row.PosterPseudonym, PosterName: row.PosterName, GroupNames: row.groupsJSON(),
			PostedAt: row.PostedAt, VotingEndsAt: row.VotingEndsAt, Settled: row.Settled, Votes: row.Votes, ImportedVotes: row.ImportedVotes,
		}
		if row.ItemKey == nil {
			command := journal.Command{Entity: row.Key(), Voter: row.posterAsVoter(), Address: address}
			votes = append(votes, vote.Of(&journal.Effect{Command: command, ID: voteID(row), At: row.PostedAt}, 0, ""))
		}
	}
	if err := store.Insert(added).Run(tx); err != nil {
		return err
	}
	if err := fileInGroups(tx, rows...); err != nil {
		return err
	}
	if err := indexWords(tx, rows...); err != nil {
		return err
	}
	return store.Insert(votes).Run(tx)
}

func (r *Row) groupsJSON() string {
	text, _ := json.Marshal(r.Groups) // Any list of texts can be encoded.
	return string(text)
}

// refile brings what articles are found by into line with their rows, after an edit.
func refile(tx *gorm.DB, rows ...*Row) error {
	ids := make([]int64, len(rows))
	for i, row := range rows {
		ids[i] = row.ID
	}
	if err := tx.Delete(&articleGroup{}, "article_id IN ?", ids).Error; err != nil {
		return err
	}
	if err := fileInGroups(tx, rows...); err != nil {
		return err
	}
	return indexWords(tx, rows...)
}
