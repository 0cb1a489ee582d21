package poll

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/store"
)

// loggedHash is how VoterIDs logs a long list.
var loggedHash = regexp.MustCompile(`"sha256":"[0-9a-f]{64}"`)

// Erase takes a user out of the ballots, the lists of voters, and the polls that they created.
func (s *Service) Erase(ctx context.Context, e *feature.Erasure) error {
	listing, err := s.pollsListing(ctx, e.UserID)
	if err != nil {
		return err
	}
	for _, id := range listing {
		if _, err := s.partition.Change(ctx, id, func(hold *ledger.Hold[Row]) error { return replaceListed(hold, e) }); err != nil {
			return err
		}
	}
	// The log has had its turn, so it has the stand-in where a poll was created with a short list that had the user.
	digests := feature.Column{
		Table: "polls", Key: "id", Name: "input_digest", New: func(string) string { return feature.AnyInput },
		Where: "id IN (SELECT target_id FROM audit_entries WHERE action = 'pollCreate' AND detail LIKE '%' || @standIn || '%')",
	}
	return e.Rewrite(ctx, s.partition.Locked, slices.Concat(vote.Columns(e, true), e.Creations("polls"), []feature.Column{digests})...)
}

func (s *Service) pollsListing(ctx context.Context, userID string) (ids []string, err error) {
	quoted, _ := json.Marshal(userID) // Any text can be encoded.
	err = s.sql.Read(store.WithoutTimeout(ctx), func(db *gorm.DB) error {
		return db.Model(&voterList{}).Where(store.ByDialect(db, "strpos", "instr")+"(voter_ids, ?) > 0", string(quoted)).Pluck("poll_id", &ids).Error
	})
	return ids, err
}

// replaceListed also drops the hashes that were made of the list, by which a guess at the id could be tested.
func replaceListed(hold *ledger.Hold[Row], e *feature.Erasure) error {
	var list voterList
	err := hold.Tx.Find(&list, "poll_id = ?", hold.ID).Error
	place := slices.Index(list.VoterIDs, e.UserID)
	if place < 0 || e.UserID == e.StandIn {
		return err
	}
	if e.Edited++; e.DryRun {
		return nil
	}
	list.VoterIDs[place], hold.Entity.InputDigest = e.StandIn, feature.AnyInput
	if err := hold.Entity.setVoterList(hold.Tx, list.VoterIDs); err != nil {
		return err
	}
	var entries []audit.Entry
	err = hold.Tx.Find(&entries, "target_id = ? AND detail LIKE ?", hold.ID, `%"sha256":%`).Error
	for i := 0; err == nil && i < len(entries); i++ {
		err = entries[i].Redact(hold.Tx, json.RawMessage(loggedHash.ReplaceAllString(entries[i].Detail, `"sha256":"erased"`)))
	}
	if err != nil {
		return err
	}
	return hold.Tx.Model(hold.Entity).Select("voter_list_id", "input_digest").Updates(hold.Entity).Error
}
