package coupon

import (
	"context"

	"github.com/ovation/ovation/internal/feature"
)

// Erase takes a user out of the claims and orders, and out of the coupons and codes that they created.
// A row that is the user's only by way of another table comes before that table's ids.
func (s *Service) Erase(ctx context.Context, e *feature.Erasure) error {
	const own = "user_id = @user"
	return e.Rewrite(ctx, s.partition.Locked, append(e.Creations("coupons"),
		e.Keys("coupon_code_batches", "id", "idempotency_key", "created_by = @user"),
		e.IDs("coupon_code_batches", "id", "created_by", ""),
		e.Keys("coupon_order_refunds", "user_id", "order_id", own),
		e.IDs("coupon_order_refunds", "order_id", "user_id", ""),
		e.Keys("coupon_adjustments", "redemption_id, number", "idempotency_key", "redemption_id IN (SELECT id FROM coupon_redemptions WHERE "+ofOwnClaims+")"),
		e.Keys("coupon_refused_adjustments", "redemption_id", "idempotency_key", "redemption_id IN (SELECT id FROM coupon_redemptions WHERE "+ofOwnClaims+")"),
		e.Keys("coupon_early_refunds", "claim_id", "order_id", ofOwnClaims),
		e.Keys("coupon_redemptions", "id", "order_id", ofOwnClaims),
		e.IDs("coupon_redemptions", "id", "user_id", "").Within(ofOwnClaims),
		e.Keys("claims", "id", "idempotency_key", own),
		e.IDs("claims", "id", "user_id", ""),
		e.IDs("claims", "id", "guest_id", ""),
	)...)
}

// ofOwnClaims finds a user's redemptions by index. Their own index by user leaves out the refunded ones.
const ofOwnClaims = "claim_id IN (SELECT id FROM claims WHERE user_id IN (@user, @standIn))"
