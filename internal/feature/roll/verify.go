package roll

import (
	"context"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/ops/verify"
)

// verifyAll recounts every roll, and looks for versions that are named wrongly or not at all.
func verifyAll(ctx context.Context, run *verify.Run) error {
	return run.InSnapshot(ctx, func(db *gorm.DB) error {
		var rolls []Roll
		if err := feature.NotRemoved(db).Find(&rolls).Error; err != nil {
			return err
		}
		for _, r := range rolls {
			version, err := FindVersion(db, r.VersionID)
			if err != nil {
				return err
			}
			run.Counter("roll "+r.ID+": members", r.MemberCount, len(version.Members))
			run.Counter("roll "+r.ID+": weight in ten-thousandths", int(r.TotalWeight), int(version.Members.Weight()))
		}
		for _, fault := range []struct{ subject, problem, query string }{
			{"version ", "no roll and no poll has these members", "SELECT id FROM roll_versions WHERE " + isUnused},
			{"poll ", "it has not closed, and does not have its roll's present members",
				"SELECT polls.id FROM polls JOIN rolls ON rolls.id = roll_id WHERE NOT settled AND version_id <> COALESCE(voter_list_id, '')"},
		} {
			var ids []string
			if err := db.Raw(fault.query).Scan(&ids).Error; err != nil {
				return err
			}
			for _, id := range ids {
				run.Differ(verify.Difference{Subject: fault.subject + id, Detail: fault.problem})
			}
		}
		return nil
	})
}
