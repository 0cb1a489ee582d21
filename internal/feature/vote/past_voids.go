package vote

import (
	"context"
	"encoding/json"
	"errors"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

const voidAction = "votesVoid"

// Void is one past void. Its entry in the audit log is its only record, and the votes that it changed name that entry.
type Void struct {
	*audit.Entry
	Correction
	// VoidedCount is how many of its votes have not been restored since.
	VoidedCount int
}

// ByAdmin reports whether only an admin may undo it.
func (v *Void) ByAdmin() bool { return !v.ByModerator }

func (v *Void) hideAddressesFrom(reader *identity.Caller) {
	if reader.IsStaff() {
		return
	}
	if v.Reason = HideAddresses(v.Reason); v.Filter.Network != nil {
		v.Filter.Network = new(hidden)
	}
}

// Voids returns a page of the voids that have changed a target's votes, newest first.
// A moderator sees those of an article, without their addresses.
func Voids(ctx context.Context, sql *store.SQL, reader *identity.Caller, targetID string, request page.Request) (*page.Connection[*Void], error) {
	if _, isArticle := input.Number(*cleanID(&targetID)); !isArticle && !reader.IsStaff() {
		return nil, errPollsClosedToModerators
	}
	entries, err := audit.Matching(ctx, sql, cleanID(&targetID), request, func(query *gorm.DB) *gorm.DB {
		// This skips the voids that changed nothing. The pattern relies on count being the last field of a Correction.
		return query.Where("action = ? AND detail NOT LIKE ?", voidAction, `%"count":0}`)
	})
	if err != nil {
		return nil, err
	}
	voided, err := countVoided(ctx, sql, entries.Nodes)
	voids := page.Map(entries, func(entry *audit.Entry) *Void {
		void := &Void{Entry: entry, VoidedCount: voided[entry.ID]}
		err = errors.Join(err, json.Unmarshal([]byte(entry.Detail), &void.Correction))
		void.hideAddressesFrom(reader)
		return void
	})
	return voids, err
}

// countVoided scans all of the target's votes. An index on void_id would avoid the scan, but would slow every vote that is cast.
func countVoided(ctx context.Context, sql *store.SQL, voids []*audit.Entry) (map[int64]int, error) {
	if len(voids) == 0 {
		return nil, nil
	}
	var counts []struct {
		VoidID int64
		Votes  int
	}
	if err := sql.Scan(ctx, &counts, "SELECT COALESCE(void_id, 0) AS void_id, COUNT(*) AS votes FROM votes WHERE target_id = ? GROUP BY 1", voids[0].TargetID); err != nil {
		return nil, err
	}
	voided, scanned := map[int64]int{}, 0
	for _, count := range counts {
		voided[count.VoidID], scanned = count.Votes, scanned+count.Votes
	}
	return voided, share.Scanned(ctx, scanned)
}
