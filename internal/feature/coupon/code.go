package coupon

import (
	"strings"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
)

const (
	// generatedCodeLength gives 53 bits.
	generatedCodeLength = 12
	// singleUseCodeLength gives 71 bits. Among a million codes a guess hits once in 10^15 tries, and a new code is as
	// unlikely to equal any of a million others, a coupon's own included.
	singleUseCodeLength = 16
)

var errNoCode = fault.Refuse(fault.NotFound, "there is no such code").At("code")

// typedCode is input.Code, except that a single-use code may be typed in groups. No other code can have a space. Dashes
// are dropped only where a single-use code is looked up, since a coupon's own code may have them.
func typedCode(typed string) (string, bool) {
	if code, ok := input.Code(typed); ok {
		return code, true
	}
	code, ok := input.Code(strings.Join(strings.Fields(typed), ""))
	return code, ok && len(withoutDashes(code)) == singleUseCodeLength
}

func withoutDashes(code string) string { return strings.ReplaceAll(code, "-", "") }

// couponOfCode returns the id of the coupon that a code belongs to, as its own or as a single-use one, or "".
func couponOfCode(db *gorm.DB, code string) (id string, err error) {
	err = db.Raw("SELECT COALESCE((SELECT id FROM coupons WHERE code = ?), (SELECT coupon_id FROM coupon_codes WHERE code = ?), '')",
		code, withoutDashes(code)).Scan(&id).Error
	return id, err
}

// claimsOfCodes returns the claims that have some single-use codes now.
func claimsOfCodes(db *gorm.DB, codes []string) ([]*ClaimRow, error) {
	return claimsWhere("single_use_code IN ? AND released_at IS NULL", codes)(db)
}

// checkCodeFree must run in a Change, of which one commits at a time.
func checkCodeFree(tx *gorm.DB, code string) error {
	taken, err := couponOfCode(tx, code)
	if taken != "" {
		return fault.Refuse(fault.CodeTaken, "another coupon has, or had, the code %s", code).At("input", "code")
	}
	return err
}
