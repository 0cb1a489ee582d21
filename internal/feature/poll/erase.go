package poll

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/ledger"
	"github.com/ovation/ovation/internal/store"
)

// loggedHash is how the log has a roll or a long list of voters.
var loggedHash = regexp.MustCompile(`"sha256":"[0-9a-f]{64}"`)

// Erase takes a user out of the ballots, the rolls, the lists of voters, and the polls that they created.
func (s *Service) Erase(ctx context.Context, e *feature.Erasure) error {
	// One step may leave some closed polls with the old version, so this ends only when no version has the user.
	for e.UserID != e.StandIn {
		var versions []string
		err := s.sql.Read(store.WithoutTimeout(ctx), func(db *gorm.DB) (err error) {
			versions, err = roll.VersionsNaming(db, e.UserID)
			return err
		})
		if e.Edited += len(versions); err != nil || e.DryRun && len(versions) > 0 {
			return err
		} else if len(versions) == 0 {
			break
		}
		for _, id := range versions {
			if err := s.eraseFromVersion(ctx, e, id); err != nil {
				return err
			}
		}
	}
	return e.Rewrite(ctx, s.partition.Locked, slices.Concat(vote.Columns(e, true), e.Creations("polls"), hashesOfLists())...)
}

// eraseFromVersion replaces a version by one with the stand-in, in its roll and in as many polls as one hold takes, the unclosed first.
// The new id is what has every server drop its copy. The user's ballots in those polls change in the same transaction, so the member keeps their ballot.
func (s *Service) eraseFromVersion(ctx context.Context, e *feature.Erasure, id string) error {
	polls := func(db *gorm.DB) *gorm.DB {
		return db.Model(&Row{}).Where("voter_list_id = ?", id).Order("settled").Limit(maxUnclosedPolls)
	}
	return s.holdSome(ctx, polls, func(holds *ledger.Holds[Row]) error {
		version, err := roll.FindVersion(holds.Tx, &id)
		if err != nil || version.ID == "" {
			return err
		}
		version.Members.Erase(e.UserID, e.StandIn)
		newID, err := roll.StoreVersion(holds.Tx, version.RollID, version.Members)
		for _, row := range holds.Entities {
			row.VoterListID, holds.Last = newID, append(holds.Last, row.saveMembers)
		}
		holds.Last = append(holds.Last, vote.EraseVoterIn(e, slices.Collect(maps.Keys(holds.Entities))),
			store.Exec("UPDATE rolls SET version_id = ? WHERE version_id = ?", newID, id), roll.DropIfUnused(&id), roll.DropIfUnused(newID))
		return err
	})
}

// hashesOfLists is the hashes that were made of a roll or a list with the user on it, by which a guess at their id could be tested.
// The versions and the log have had their turn, so those lists are found by the stand-in.
func hashesOfLists() []feature.Column {
	const hasStandIn = " LIKE '%' || @standIn || '%'"
	const listing = `(SELECT COALESCE(roll_versions.roll_id, polls.id) FROM roll_versions LEFT JOIN polls ON voter_list_id = roll_versions.id WHERE members` + hasStandIn + `
		UNION SELECT target_id FROM audit_entries WHERE action IN ('pollCreate', 'rollUpdate') AND detail` + hasStandIn + ")"
	anyInput := func(string) string { return feature.AnyInput }
	return []feature.Column{
		{Table: "polls", Key: "id", Name: "input_digest", Where: "id IN " + listing, New: anyInput},
		{Table: "rolls", Key: "id", Name: "input_digest", Where: "id IN " + listing, New: anyInput},
		{Table: "audit_entries", Key: "id", Name: "detail", Where: "target_id IN " + listing, New: func(detail string) string {
			return loggedHash.ReplaceAllString(detail, `"sha256":"erased"`)
		}},
	}
}
