package ban

import (
	"database/sql"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/ops/export"
)

// exportBans is the source of the bans in force, oldest first.
func exportBans(string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		return export.Table{
			Columns: []string{"user_id", "reason", "banned_at", "until", "by_admin"},
			Query:   inForce(db, clock.Of(time.Now())).Order("number"), InPeriod: export.In("banned_at"),
			Cells: func(rows *sql.Rows) ([]any, error) {
				var ban Ban
				err := db.ScanRows(rows, &ban)
				return []any{ban.UserID, ban.Reason, ban.BannedAt, ban.Until, ban.ByAdmin}, err
			},
		}, nil
	}
}

// exportRevocations is the source of each user's latest revocation of tokens, oldest first.
func exportRevocations(string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		return export.Table{
			Columns: []string{"user_id", "revoked_at"},
			Query:   db.Table("revocations").Select("user_id, revoked_at").Order("number"), InPeriod: export.In("revoked_at"),
			Cells: func(rows *sql.Rows) ([]any, error) {
				var userID string
				var at clock.Time
				err := rows.Scan(&userID, &at)
				return []any{userID, at}, err
			},
		}, nil
	}
}
