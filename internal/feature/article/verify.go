package article

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/ops/verify"
)

var (
	//go:embed ranking_scores.lua
	rankingScoresLua string
	scoresInspection = journal.NewInspection(rankingKeysLua + rankingScoresLua)
)

// verifyAll recounts every article, removed ones too, and compares Redis with SQL.
func verifyAll(ctx context.Context, run *verify.Run) error {
	type counts struct {
		ID             string
		Votes, Recount int
	}
	if err := run.InSnapshot(ctx, func(db *gorm.DB) error {
		if err := cmp.Or(verifyBoards(run, db), verifyCounts(run, db), verifyWords(run, db)); err != nil {
			return err
		}
		return verify.Each(db.Raw(`SELECT CAST(id AS TEXT) AS id, votes, imported_votes + (SELECT COUNT(*) FROM votes AS vote
			WHERE vote.target_id = CAST(articles.id AS TEXT) AND vote.status = ?) AS recount FROM articles`, vote.Counted), func(article counts) error {
			run.Counter("article "+article.ID+": votes", article.Votes, article.Recount)
			run.Bar.Add(article.Recount)
			return nil
		})
	}); err != nil {
		return err
	}
	return verify.CompareRedis(ctx, run, verify.Kind[Row]{Kind: kind, Advance: advance, Voters: vote.Voters}, compareRankings)
}

// verifyBoards finds the articles whose id is not in their board's range. A vote goes by the id and a list by the board, so the two must agree.
func verifyBoards(run *verify.Run, db *gorm.DB) error {
	_, highest := board.IDRange(0).Bounds()
	return verify.Each(db.Raw(`SELECT id, board_id FROM articles
		WHERE NOT EXISTS (SELECT 1 FROM boards WHERE boards.id = board_id AND id_range = articles.id / ?)`, highest+1), func(row Row) error {
		run.Differ(verify.Difference{Subject: "article " + row.Key(), Detail: fmt.Sprintf("its board %q is missing, or has other ids", row.BoardID)})
		return nil
	})
}

// compareRankings looks at each article that SQL has, and at each that a ranking has.
func compareRankings(ctx context.Context, p *verify.Partition[Row]) error {
	compare := func(ids []string) error {
		for i, id := range ids {
			ids[i] = strings.TrimLeft(id, "0")
		}
		return p.Observe(ctx, scoresInspection, journal.Args{"articles": ids}, func(view verify.View[Row]) (found []verify.Difference, err error) {
			rows, err := view.Expected(ids)
			for _, scores := range view.Found {
				found = append(found, compareScores(rows[scores.Text("id")], scores)...)
			}
			return found, err
		})
	}
	for _, order := range Orders {
		if err := p.EachInRedis(ctx, "ranking:"+string(order), compare); err != nil {
			return err
		}
	}
	return p.EachInSQL(ctx, func(db *gorm.DB, add func(string) error) error {
		return verify.Each(rankedInRedis(db).Select("id"), func(row Row) error { return add(row.Key()) })
	}, compare)
}

func compareScores(row *Row, scores journal.Reply) (found []verify.Difference) {
	const none = "absent"
	for _, order := range Orders {
		has, want := cmp.Or(scores.Text(string(order)), none), none
		if score, err := strconv.ParseFloat(has, 64); err == nil {
			// Redis may write a round number with an exponent.
			has = strconv.FormatFloat(score, 'f', -1, 64)
		}
		if inRedisRankings(row) {
			want = strconv.FormatInt(rankings[order].Place(row).Key, 10)
		}
		if has != want {
			found = append(found, verify.Difference{
				Subject: fmt.Sprintf("article %s: ranking %s in Redis", scores.Text("id"), order), Detail: fmt.Sprintf("it is %s, SQL gives %s", has, want),
			})
		}
	}
	return found
}

func advance(row *Row, applied *journal.Effect) error {
	change, err := journal.Decode[effect](applied)
	row.Votes += change.Votes
	return err
}
