package vote

import (
	"database/sql"
	"strconv"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ops/export"
)

// Table is all of a target's votes, oldest first. labels has its options' labels by id.
// The column "replaces" is added only if withChanges is set, so other targets' files keep the columns that programs expect.
func Table(db *gorm.DB, targetID string, labels map[string]string, withChanges bool) export.Table {
	columns := []string{"id", "target_id", "voter_id", "guest", "option_ids", "option_labels", "ip", "cast_at", "status", "void_reason"}
	if withChanges {
		columns = append(columns, "replaces")
	}
	return export.Table{
		Columns: columns, InPeriod: export.In("cast_at"),
		Query: db.Model(&Vote{}).Select("id, voter_id, guest, option_ids, address, cast_at, status, void_reason, replaces").
			Where("target_id = ?", targetID).Order("id"),
		Cells: func(rows *sql.Rows) ([]any, error) {
			var v Vote
			var replaces *string
			err := rows.Scan(&v.ID, &v.VoterID, &v.Guest, &v.Choices, &v.Address, (*int64)(&v.CastAt), (*string)(&v.Status), &v.VoidReason, &replaces)
			ids, chosen := v.OptionIDs(), []string{}
			for _, id := range ids {
				chosen = append(chosen, labels[id])
			}
			return []any{
				strconv.FormatInt(v.ID, 10), targetID, v.VoterID, v.Guest, ids, chosen, v.IP(), v.CastAt, string(v.Status), v.VoidReason, replaces,
			}[:len(columns)], err
		},
	}
}
