package coupon

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/ban"
)

// A shop may build its order ids and keys from a user's id. An erasure puts the stand-in there, but the shop goes on
// sending them as they were. They must still find their records, and must not be stored again.

// erasedOwner returns the stand-in who owns a claim, or "" if its owner has not been erased.
func (s *Service) erasedOwner(ctx context.Context, claimID string) (string, error) {
	number, _ := input.Number(claimID)
	claims, err := s.claimRows.Do(ctx, "", number, s.readClaimRows)
	switch claim := claims[number]; {
	case claim == nil:
		return "", err
	case ban.IsStandIn(claim.UserID):
		return claim.UserID, nil
	case s.partition.Readmit(claim.UserID) != nil:
		return "", fault.New(fault.Unavailable, "this claim's owner is being erased; repeat the request when userErase has finished")
	}
	return "", nil
}

// AsStored returns an adjustment with the order id and the key under which it is on record, if its user has been erased.
// A new key is then kept as a digest, since it may have the user's id in it.
func (s *Service) AsStored(ctx context.Context, in Adjusting) (Adjusting, error) {
	standIn, err := s.erasedOwner(ctx, in.ClaimID)
	if standIn == "" || in.Key == "" {
		return in, err
	}
	orderID, orderErr := s.storedAs(ctx, in.OrderID, standIn, orderIDsOfClaim, in.ClaimID)
	key, keyErr := s.storedAs(ctx, in.Key, standIn, keysOfClaim, in.ClaimID)
	in.OrderID, in.Key = cmp.Or(orderID, in.OrderID), cmp.Or(key, fmt.Sprintf("%x", sha256.Sum256([]byte(standIn+in.Key))))
	return in, cmp.Or(orderErr, keyErr)
}

// storedAs returns the value, among those that a query selects, that an erasure has made of sent. It is "" if there is none.
func (s *Service) storedAs(ctx context.Context, sent, standIn, query, claimID string) (found string, err error) {
	number, _ := input.Number(claimID)
	err = s.sql.Read(ctx, func(db *gorm.DB) error {
		var values []string
		err := db.Raw(query, number).Scan(&values).Error
		for i := 0; err == nil && i < len(values) && found == ""; i++ {
			var erased map[string]bool
			if id := replacedIn(sent, values[i], standIn); id != "" {
				erased, err = ban.Erased(db, id)
			}
			if len(erased) > 0 || values[i] == sent {
				found = values[i]
			}
		}
		return err
	})
	return found, err
}

const (
	orderIDsOfClaim = "SELECT order_id FROM coupon_redemptions WHERE claim_id = ?"
	keysOfClaim     = "SELECT idempotency_key FROM coupon_adjustments JOIN coupon_redemptions ON id = redemption_id WHERE claim_id = ?"
)

// replacedIn returns the text that sent has wherever stored has the stand-in, or "" if they differ in any other way.
func replacedIn(sent, stored, standIn string) string {
	parts := strings.Split(stored, standIn)
	spare := len(sent) - len(strings.Join(parts, ""))
	if len(parts) == 1 || spare <= 0 {
		return ""
	}
	if id := sent[len(parts[0]):][:spare/(len(parts)-1)]; strings.Join(parts, id) == sent {
		return id
	}
	return ""
}
