package export

import (
	"database/sql"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
)

// Period has the flags "from", which is included, and "until", which is not. One that is left out sets no bound.
type Period struct{ From, Until clock.Time }

// In returns a Table's InPeriod for records whose time is in a column.
func In(column string) string { return "(" + column + " >= @from AND " + column + " < @until)" }

// Within keeps only the records of a period.
func (s Source) Within(period Period) Source {
	return func(db *gorm.DB) (Table, error) {
		table, err := s(db)
		if err != nil {
			return table, err
		}
		if table.InPeriod == "" {
			return table, fault.Refuse(fault.Invalid, "these records have no time, so leave out from and until")
		}
		table.Query = table.Query.Where(table.InPeriod, sql.Named("from", int64(period.From)), sql.Named("until", int64(period.Until)))
		return table, nil
	}
}
