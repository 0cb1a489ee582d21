package pass

import (
	"database/sql"
	"strings"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/ops/export"
)

// exportPasses is the source of the passes, oldest first. It has no codes, since SQL has none.
func exportPasses(string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		return export.Table{
			Columns: []string{"user_id", "name", "roles", "created_at", "expires_at"},
			Query:   db.Model(&Pass{}).Order("number"), InPeriod: export.In("created_at"),
			Cells: func(rows *sql.Rows) ([]any, error) {
				var pass Pass
				err := db.ScanRows(rows, &pass)
				return []any{pass.UserID, pass.Name, strings.Fields(pass.RoleNames), pass.CreatedAt, pass.ExpiresAt}, err
			},
		}, nil
	}
}
