package article

import (
	_ "embed"
	"strconv"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

var (
	//go:embed rules.lua
	rulesLua string
	//go:embed ranking_keys.lua
	rankingKeysLua string
)

// A removed article is an entity too, so that a repeat of a vote on it still gets ALREADY_VOTED.
var kind = &ledger.Kind[Row]{
	Name: journal.Name{Text: partitionName, Digit: 1, Family: familyOf}, Rules: rankingKeysLua + rulesLua,
	ClosesColumn: "voting_ends_at", RecordsTable: "votes", RecordsColumn: "target_id",
	ID: (*Row).Key,
	Schedule: func(row *Row) journal.Schedule {
		if row.RemovedAt != nil {
			return journal.Schedule{Settled: row.Settled}
		}
		return journal.Schedule{Closes: int64(row.VotingEndsAt), Settled: row.Settled, Idles: row.BoardID != board.Main || board.IsEndless(row.VotingEndsAt)}
	},
	Terms: func(row *Row) any {
		terms := map[string]any{"removed": row.RemovedAt != nil, "status": row.Status, "posted": int64(row.PostedAt), "ranked": inRedisRankings(row)}
		if row.ItemKey == nil {
			terms["poster"] = row.posterAsVoter()
		}
		return terms
	},
	Counts:       func(row *Row) any { return &row.Counts },
	Participants: vote.Participants,
	Archive:      archive,
}

const partitionName = "article"

// BoardTopic names all of a board's articles in a hint.
func BoardTopic(ids board.IDRange) string {
	return partitionName + "s:" + strconv.FormatInt(int64(ids), 10)
}

func familyOf(id string) string {
	number, _ := input.Number(id)
	return BoardTopic(board.RangeOf(number))
}

// Topic names an article in a hint.
func Topic(id string) string { return kind.Topic(id) }

// detail is what rules.lua needs of a command, and effect what it returns for one that it accepts.
type (
	detail struct {
		Withdraw bool `json:"withdraw,omitzero"`
	}
	effect struct {
		Votes int `json:"votes"`
	}
)

// addedVotes is a row of the argument of addVotes.
type addedVotes struct {
	ArticleID int64
	Votes     int
}

const addVotes = "UPDATE articles SET votes = articles.votes + added.votes FROM ? AS added WHERE articles.id = added.article_id"

func archive(tx *gorm.DB, effects []journal.Effect) ([]store.Statement, error) {
	var votes []vote.Vote
	var withdrawn []journal.ParticipantID
	changes, cast := map[string]int{}, map[journal.ParticipantID]int{}
	for i := range effects {
		applied := &effects[i]
		change, err := journal.Decode[effect](applied)
		if err != nil {
			return nil, err
		}
		changes[applied.Entity] += change.Votes
		participant := journal.ParticipantID{Entity: applied.Entity, Voter: applied.Voter}
		if change.Votes > 0 {
			cast[participant], votes = len(votes), append(votes, vote.Of(applied, 0, ""))
		} else if index, inThisRound := cast[participant]; inThisRound {
			votes[index].Status, votes[index].Slot = vote.Withdrawn, nil
		} else {
			withdrawn = append(withdrawn, participant)
		}
	}
	var added store.Rows[addedVotes]
	for id, change := range changes {
		number, _ := input.Number(id)
		added = append(added, addedVotes{ArticleID: number, Votes: change})
	}
	return append(withdraw(tx, withdrawn), store.Insert(votes), store.Statement{SQL: addVotes + " AND NOT settled", Args: []any{added}, Matches: len(added)}), nil
}

// withdraw runs before the round's other statements, because a vote among them may take a slot that this frees.
func withdraw(tx *gorm.DB, participants []journal.ParticipantID) []store.Statement {
	if len(participants) == 0 {
		return nil
	}
	counted := vote.Standing(tx, participants).Where("status = ?", vote.Counted).Select("target_id, found.id")
	return []store.Statement{{
		SQL:  "UPDATE votes SET status = ?, slot = NULL WHERE (target_id, id) IN (?)",
		Args: []any{vote.Withdrawn, counted}, Matches: len(participants), Replan: true,
	}}
}
