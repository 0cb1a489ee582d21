package coupon

import (
	"context"
	"database/sql"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ops/export"
)

// Code is a single-use code, with the claim that has it now, if any.
type Code struct {
	// Code is nil where the reader may not see it.
	Code      *string
	Coupon    *Coupon
	CreatedAt clock.Time
	Used      bool
	// Claim is nil for a stranger too, who learns only that the code is used.
	Claim *Claim
}

// shownTo leaves out what a reader may not know of the code. The claim is nil if none has it.
func (r *codeRow) shownTo(reader *identity.Caller, coupon *Coupon, claim *Claim) *Code {
	code := &Code{Coupon: coupon, CreatedAt: r.CreatedAt, Used: claim != nil}
	if mayReadCode(reader, claim) {
		code.Code = &r.Code
	}
	if reader.IsStaff() || claim.belongsTo(reader) {
		code.Claim = claim
	}
	return code
}

// mayReadCode keeps even a spent code from observers and shops, since a refund would let them spend it.
func mayReadCode(reader *identity.Caller, claim *Claim) bool {
	return reader.Has(identity.Admin) || claim.belongsTo(reader)
}

func (c *Claim) belongsTo(caller *identity.Caller) bool {
	return c != nil && caller != nil && !caller.Guest && caller.ID == c.UserID
}

// CodeShownTo returns the single-use code that took the claim, if the reader may see it.
func (c *Claim) CodeShownTo(reader *identity.Caller) *string {
	if !mayReadCode(reader, c) {
		return nil
	}
	return c.SingleUseCode
}

// FindCode returns a single-use code as a person typed it, or nil.
func (s *Service) FindCode(ctx context.Context, reader *identity.Caller, typed string) (*Code, error) {
	code, ok := typedCode(typed)
	if !ok {
		return nil, nil
	}
	var row codeRow
	claims, err := s.findClaims(ctx, s.partition.Now(ctx), func(db *gorm.DB) ([]*ClaimRow, error) {
		if err := db.Find(&row, "code = ?", withoutDashes(code)).Error; err != nil {
			return nil, err
		}
		return claimsOfCodes(db, []string{row.Code})
	})
	switch {
	case err != nil || row.Code == "":
		return nil, err
	case len(claims) > 0:
		return row.shownTo(reader, claims[0].Coupon, claims[0]), nil
	}
	coupon, err := s.Get(ctx, row.CouponID)
	return row.shownTo(reader, coupon, nil), err
}

var oldestCodeFirst = page.List[codeRow]{
	Name: "codes", IDColumn: "id", Ascending: true,
	Place: func(row *codeRow) page.Place { return page.Place{ID: row.ID} },
}

// Codes returns a page of a coupon's single-use codes: all, the used or the unused.
func (s *Service) Codes(ctx context.Context, reader *identity.Caller, coupon *Coupon, used *bool, request page.Request) (*page.Connection[*Code], error) {
	matching := func(query *gorm.DB) *gorm.DB {
		const isUsed = "EXISTS (SELECT 1 FROM claims WHERE single_use_code = coupon_codes.code AND released_at IS NULL)"
		switch query = query.Where("coupon_id = ?", coupon.ID); {
		case used == nil:
			return query
		case *used:
			return query.Where(isUsed)
		}
		return query.Where("NOT " + isUsed)
	}
	var rows *page.Connection[*codeRow]
	claims, err := s.findClaims(ctx, s.partition.Now(ctx), func(db *gorm.DB) (_ []*ClaimRow, err error) {
		if rows, err = oldestCodeFirst.ReadIn(db, s.sql, request, matching); err != nil {
			return nil, err
		}
		var codes []string
		for _, row := range rows.Nodes {
			codes = append(codes, row.Code)
		}
		return claimsOfCodes(db, codes)
	})
	if err != nil {
		return nil, err
	}
	byCode := map[string]*Claim{}
	for _, claim := range claims {
		byCode[*claim.SingleUseCode] = claim
	}
	return page.Map(rows, func(row *codeRow) *Code { return row.shownTo(reader, coupon, byCode[row.Code]) }), nil
}

// exportCodes is the source of a coupon's single-use codes, the unspent ones too.
func exportCodes(id string) export.Source {
	return func(db *gorm.DB) (export.Table, error) {
		return export.Table{
			Columns:  []string{"code", "coupon_id", "created_at", "status", "user_id", "claim_id"},
			InPeriod: export.In("codes.created_at"),
			Query: db.Table(codesTable+" AS codes").Joins("LEFT JOIN claims ON single_use_code = code AND released_at IS NULL").
				Select("code, created_at, CASE WHEN claims.id IS NULL THEN 'UNUSED' WHEN "+isRedeemed+" THEN 'SPENT' ELSE 'CLAIMED' END, user_id, CAST(claims.id AS TEXT)").
				Where("codes.coupon_id = ?", id).Order("codes.id"),
			Cells: func(rows *sql.Rows) ([]any, error) {
				var row codeRow
				var status string
				var userID, claimID *string
				err := rows.Scan(&row.Code, &row.CreatedAt, &status, &userID, &claimID)
				return []any{row.Code, id, row.CreatedAt, status, userID, claimID}, err
			},
		}, checkExists(db, id)
	}
}
