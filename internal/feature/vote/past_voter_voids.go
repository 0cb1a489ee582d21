package vote

import (
	"context"
	"encoding/json"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

// VoterVoids returns a page of the voids that named no target, newest first, each summed over its targets.
// A moderator sees only the part on articles. A void changes articles before polls, so its first entry is visible if any is.
func VoterVoids(ctx context.Context, sql *store.SQL, reader *identity.Caller, request page.Request) (*page.Connection[*Void], error) {
	visible := func(query *gorm.DB) *gorm.DB {
		if reader.IsStaff() {
			return query
		}
		return query.Where("NOT EXISTS (SELECT 1 FROM polls WHERE polls.id = audit_entries.target_id)")
	}
	firsts, err := audit.Matching(ctx, sql, nil, request, func(query *gorm.DB) *gorm.DB {
		return visible(query).Where("first_id = id AND action = ?", voidAction)
	})
	if err != nil {
		return nil, err
	}
	voids := page.Map(firsts, func(entry *audit.Entry) *Void { return &Void{Entry: entry} })
	for _, void := range voids.Nodes {
		if err := sql.Read(ctx, func(db *gorm.DB) error { return void.sum(db, visible, !reader.IsStaff()) }); err != nil {
			return nil, err
		}
		if err := share.Scanned(ctx, void.Count); err != nil {
			return nil, err
		}
		void.hideAddressesFrom(reader)
	}
	return voids, nil
}

func (v *Void) sum(db *gorm.DB, visible func(*gorm.DB) *gorm.DB, moderating bool) error {
	var details, voterIDs []string
	if err := visible(db.Model(&audit.Entry{})).Where("first_id = ?", v.ID).Pluck("detail", &details).Error; err != nil {
		return err
	}
	for _, detail := range details {
		var part Correction
		if err := json.Unmarshal([]byte(detail), &part); err != nil {
			return err
		}
		part.Count, voterIDs = part.Count+v.Count, append(voterIDs, part.Filter.VoterIDs...)
		v.Correction = part
	}
	v.Filter.VoterIDs = slices.Compact(slices.Sorted(slices.Values(voterIDs)))
	search := &Search{Filter: Filter{VoterIDs: v.Filter.VoterIDs}, voidID: &v.ID, everywhere: true, moderating: moderating}
	return search.Matching(db).Select("COUNT(*)").Scan(&v.VoidedCount).Error
}
