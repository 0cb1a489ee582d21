package roll

import (
	"cmp"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/ops/export"
)

func exportMembers(id string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		table := export.Table{Columns: []string{"user_id", "name", "weight", "proxy_id"}}
		if found, err := Find(db, id); found == nil {
			return table, cmp.Or[error](err, fault.Refuse(fault.NotFound, "there is no roll %q", id))
		}
		version, err := PresentVersion(db, id)
		for _, member := range version.Members {
			table.Records = append(table.Records, []any{member.UserID, member.Name, member.Weight.Decimal(), member.ProxyID})
		}
		return table, err
	}
}
