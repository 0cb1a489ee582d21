package poll

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ops/export"
	"github.com/ovation/ovation/internal/store"
)

// sealedBallots is all that is left of a secret poll's choices once it has closed.
type sealedBallots struct {
	PollID string
	// Ballots has a line for each, with its receipt and its options' ids. The receipts are random, so their order tells nothing.
	Ballots string
}

// seal returns the writes that part a secret poll's choices from its voters, if it has just closed. They commit with the close.
func (r *Row) seal(tx *gorm.DB, at clock.Time, log *slog.Logger) ([]store.Step, error) {
	// A draft has no ballots, and can still be opened after its deadline.
	if !r.Secret || r.Draft || r.BallotsDigest != nil || int64(at) < r.schedule().Closes {
		return nil, nil
	}
	ballots, err := findUnsealed(tx, r.ID)
	if err != nil {
		return nil, err
	}
	// A difference does not stop the seal, since the choices would then stay with their voters. Nor are the counters mended,
	// since that would hide ballots that someone has altered.
	tally := Row{Options: r.Options}
	tally.clearCounts()
	if tally.countSecret(ballots); tally.BallotCount != r.BallotCount || !slices.Equal(tally.OptionVotes, r.OptionVotes) {
		log.Error("a secret poll's ballots do not give its result; run ovation verify", "poll", r.ID)
	}
	for i, ballot := range ballots {
		// The order in which a voter tapped the options could tell who they are.
		words := strings.Fields(ballot)
		slices.SortFunc(words[1:], func(a, b string) int { return r.positionOf(a) - r.positionOf(b) })
		ballots[i] = strings.Join(words, " ")
	}
	slices.Sort(ballots)
	digest, err := r.digestOf(ballots)
	steps := []store.Step{
		store.Exec("INSERT INTO sealed_ballots (poll_id, ballots) VALUES (?, ?)", r.ID, strings.Join(ballots, "\n")),
		store.Exec("UPDATE votes SET secret = NULL WHERE target_id = ?", r.ID),
		store.Exec("UPDATE polls SET ballots_digest = ?, finalized_at = ? WHERE id = ?", digest, at, r.ID),
	}
	if store.ByDialect(tx, "", "embedded") != "" {
		// SQLite's file keeps copies of the rows as they were, until it is rewritten.
		steps = append(steps, store.Exec("UPDATE installation SET needs_vacuum = true"))
	}
	return steps, err
}

// countSecret adds some ballots, each a receipt and its choices, to the counts.
func (r *Row) countSecret(ballots []string) {
	for _, ballot := range ballots {
		_, choices, _ := strings.Cut(ballot, " ")
		r.count(&vote.Vote{Choices: choices}, 1)
	}
}

// listOf returns the published list. Its CSV must never change, since each sealed poll has stored the digest of that.
func (r *Row) listOf(ballots []string) export.Table {
	table, labels := export.Table{Columns: []string{"receipt", "option_ids", "option_labels"}}, r.labels()
	for _, ballot := range ballots {
		receipt, choices, _ := strings.Cut(ballot, " ")
		ids := strings.Fields(choices)
		chosen := make([]string, len(ids))
		for i, id := range ids {
			chosen[i] = labels[id]
		}
		table.Records = append(table.Records, []any{receipt, ids, chosen})
	}
	return table
}

func (r *Row) labels() map[string]string {
	labels := make(map[string]string, len(r.Options))
	for _, option := range r.Options {
		labels[option.ID] = option.Label
	}
	return labels
}

func (r *Row) digestOf(ballots []string) (string, error) {
	text, err := r.listOf(ballots).CSV()
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:]), err
}

func findUnsealed(db *gorm.DB, pollID string) (ballots []string, err error) {
	err = db.Table("votes").Where("target_id = ? AND secret IS NOT NULL", pollID).Pluck("secret", &ballots).Error
	return ballots, err
}

func findSealed(db *gorm.DB, pollID string) ([]string, error) {
	var sealed sealedBallots
	if err := db.Find(&sealed, "poll_id = ?", pollID).Error; err != nil {
		return nil, err
	}
	return strings.FieldsFunc(sealed.Ballots, func(r rune) bool { return r == '\n' }), nil
}

// SealedBallots returns the list of a poll that has a BallotsDigest. Its CSV has that digest.
func (s *Service) SealedBallots(ctx context.Context, poll *Poll) (export.Table, error) {
	var ballots []string
	err := s.sql.Read(ctx, func(db *gorm.DB) (err error) {
		ballots, err = findSealed(db, poll.ID)
		return err
	})
	return poll.listOf(ballots), err
}
