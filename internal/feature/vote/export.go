package vote

import (
	"database/sql"
	"strconv"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ops/export"
)

// ExportOptions says what a target's export has. The later columns are added only where they apply, so that other targets' files keep
// the columns that programs expect.
type ExportOptions struct {
	// Labels has the options' labels by id.
	Labels map[string]string
	// Changes adds "replaces". Roll adds that, "weight" and "cast_by".
	Changes, Roll bool
}

// Table is all the votes on some targets, oldest first. Those are a list of ids, or a query for them. It never reads a secret ballot's choices.
func Table(db *gorm.DB, targets any, with ExportOptions) export.Table {
	columns := []string{"id", "target_id", "voter_id", "guest", "option_ids", "option_labels", "ip", "cast_at", "status", "void_reason"}
	if with.Changes || with.Roll {
		columns = append(columns, "replaces")
	}
	if with.Roll {
		columns = append(columns, "weight", "cast_by")
	}
	return export.Table{
		Columns: columns, InPeriod: export.In("cast_at"),
		Query: db.Model(&Vote{}).Select("id, target_id, voter_id, guest, option_ids, address, cast_at, status, void_reason, replaces, weight, cast_by").
			Where("target_id IN (?)", targets).Order("id"),
		Cells: func(rows *sql.Rows) ([]any, error) {
			var v Vote
			var replaces *string
			err := rows.Scan(&v.ID, &v.TargetID, &v.VoterID, &v.Guest, &v.Choices, &v.Address, (*int64)(&v.CastAt), (*string)(&v.Status), &v.VoidReason, &replaces,
				&v.Weight, &v.CastBy)
			ids, chosen := v.OptionIDs(), []string{}
			for _, id := range ids {
				chosen = append(chosen, with.Labels[id])
			}
			return []any{
				strconv.FormatInt(v.ID, 10), v.TargetID, v.VoterID, v.Guest, ids, chosen, v.IP(), v.CastAt, string(v.Status), v.VoidReason, replaces,
				v.CountsFor().Decimal(), v.CastBy,
			}[:len(columns)], err
		},
	}
}
