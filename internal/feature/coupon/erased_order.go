package coupon

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/feature/ban"
)

var errBeingErased = fault.New(fault.Unavailable, "this claim's owner is being erased; repeat the request when userErase has finished")

// asStored gives a call on an erased user's claim the order id and the key under which they are on record. A shop may build
// those from a user's id, where the erasure has put the stand-in, and goes on sending them as they were. They must still find
// their records, and must not be stored again. It reports false for an order that the claim has no record of.
func (s *Service) asStored(ctx context.Context, c *call) (found bool, err error) {
	if !ban.IsStandIn(c.Voter.ID) {
		return true, nil
	}
	var key string
	err = s.sql.Read(ctx, func(db *gorm.DB) (err error) {
		if c.orderID, err = c.storedAs(db, c.orderID, "SELECT order_id FROM coupon_redemptions WHERE claim_id = ?"); err == nil && c.Key != "" {
			key, err = c.storedAs(db, c.Key, `SELECT idempotency_key FROM coupon_redemptions JOIN (SELECT redemption_id, idempotency_key FROM coupon_adjustments
				UNION ALL SELECT redemption_id, idempotency_key FROM coupon_refused_adjustments) AS used ON id = redemption_id WHERE claim_id = ?`)
			c.Key = cmp.Or(key, fmt.Sprintf("%x", sha256.Sum256([]byte(c.Voter.ID+c.Key))))
		}
		return err
	})
	return c.orderID != "", err
}

// storedAs returns the value, among those that a query selects for the claim, that an erasure has made of sent. It is "" if there is none.
func (c *call) storedAs(db *gorm.DB, sent, query string) (string, error) {
	var values []string
	err := db.Raw(query, c.claimID).Scan(&values).Error
	for i := 0; err == nil && i < len(values); i++ {
		var erased map[string]bool
		if id := replacedIn(sent, values[i], c.Voter.ID); id != "" {
			erased, err = ban.Erased(db, id)
		}
		if len(erased) > 0 || values[i] == sent {
			return values[i], err
		}
	}
	return "", err
}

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
