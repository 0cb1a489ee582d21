package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/graph/model"
	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/coupon"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/live"
)

func (claimFields) SingleUseCode(ctx context.Context, of *coupon.Claim) (*string, error) {
	return of.CodeShownTo(identity.Identify(ctx)), nil
}

func (m mutation) CouponClaim(ctx context.Context, id string, key, guestToken, code *string) (*generated.ClaimPayload, error) {
	user, err := m.participant(identity.RequireUser(ctx))
	if err != nil {
		return claimPayload(nil, err)
	}
	guestID, badGuest := m.offeredGuest(ctx, user, guestToken)
	claim, err := m.services.Coupons.Claim(ctx, coupon.Claiming{CouponID: id, UserID: user.ID, Key: key, Code: code, GuestID: guestID}, m.admit(user, user.ID))
	// A bad guest token is blamed only if it was needed: a repeat must get its answer after the token has expired.
	if refusal := fault.AsRefusal(err); refusal != nil && refusal.Code == fault.NotEligible && refusal.Field == nil && badGuest != nil {
		err = badGuest
	}
	return claimPayload(claim, err)
}

func claimPayload(claim *coupon.Claim, err error) (*generated.ClaimPayload, error) {
	refusals, err := userErrors(err)
	return &generated.ClaimPayload{Claim: claim, UserErrors: refusals}, err
}

// offeredGuest returns the guest whose ballot a user offers besides their own, or "" if there is none.
func (m mutation) offeredGuest(ctx context.Context, user *identity.Caller, token *string) (string, error) {
	if token == nil {
		return "", nil
	}
	switch guest, err := m.services.Authority.Verify(ctx, input.Trim(*token)); {
	case err != nil || !guest.Guest:
		return "", input.Invalid("guestToken", "is not a guest's token, or has expired")
	case m.services.Bans.Check(guest, guest.ID) != nil:
		return "", input.Invalid("guestToken", "is a banned guest's")
	case !guest.Anonymous:
		return guest.ID, nil
	case guest.ID != user.ID:
		// That ballot will unlock the coupon for its voter once they sign up, so lending it would unlock two.
		return "", input.Invalid("guestToken", "is another anonymous user's, whose ballot serves only them, once they have signed up")
	}
	return "", nil
}

// walletOwner returns whose claims are meant: the caller's own, or another's for a caller with one of the roles.
func (r *resolver) walletOwner(ctx context.Context, userID *string, roles ...identity.Role) (string, error) {
	user, err := identity.RequireUser(ctx)
	if err != nil {
		return "", err
	}
	if userID == nil {
		return user.ID, nil
	}
	owner, err := r.userNamed(ctx, *userID)
	if err != nil || owner == user.ID {
		return owner, err
	}
	if _, err := identity.RequireUser(ctx, roles...); err != nil {
		return "", err
	}
	var check input.Check
	return check.Exact("userId", owner, input.MaxUserID), check.Err()
}

func (q query) Claims(ctx context.Context, userID *string, status *coupon.ClaimStatus, first int, after *string) (*model.ClaimConnection, error) {
	owner, err := q.walletOwner(ctx, userID, identity.Checkout, identity.Observer)
	if err != nil {
		return nil, err
	}
	return q.services.Coupons.Claims(ctx, coupon.ClaimFilter{UserID: &owner, Status: status}, page.Request{First: first, After: after})
}

func (s subscription) LiveClaims(ctx context.Context, first int) (<-chan []*coupon.Claim, error) {
	user, err := identity.RequireUser(ctx)
	if err != nil {
		return nil, err
	}
	claims, err := nodes(s.services.Coupons.Claims(ctx, coupon.ClaimFilter{UserID: &user.ID}, page.Request{First: first}))
	// Following all coupons would run every watcher's wallet again for each stranger's claim.
	for _, claim := range claims {
		live.Follow(ctx, coupon.Topic(claim.CouponID))
	}
	return live.Once(claims, err)
}

func (c couponFields) Claims(ctx context.Context, of *coupon.Coupon, first int, after *string) (*model.ClaimConnection, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	return c.services.Coupons.Claims(ctx, coupon.ClaimFilter{CouponID: &of.ID}, page.Request{First: first, After: after})
}

func (q query) CouponQuotes(ctx context.Context, subtotal money.Input, userID *string) ([]*coupon.Quote, error) {
	owner, err := q.walletOwner(ctx, userID, identity.Checkout, identity.Observer)
	if err != nil {
		return nil, err
	}
	return q.services.Coupons.Quotes(ctx, owner, subtotal)
}

func (q query) Redemptions(ctx context.Context, couponID, orderID *string, from, until *clock.Time, first int, after *string) (*model.RedemptionConnection, error) {
	if _, err := identity.RequireUser(ctx, identity.Checkout, identity.Observer); err != nil {
		return nil, err
	}
	filter := coupon.RedemptionFilter{CouponID: couponID, OrderID: orderID, From: from, Until: until}
	return q.services.Coupons.Redemptions(ctx, filter, page.Request{First: first, After: after})
}

func redemptionPayload(subject *coupon.Redemption, err error) (*generated.RedemptionPayload, error) {
	refusals, err := userErrors(err)
	return &generated.RedemptionPayload{Redemption: subject, UserErrors: refusals}, err
}

func (m mutation) CouponRedeem(ctx context.Context, claimID, orderID string, subtotal money.Input, userID *string) (*generated.RedemptionPayload, error) {
	actor, err := acting(identity.RequireUser(ctx))
	if err != nil {
		return nil, err
	}
	owner, err := m.walletOwner(ctx, userID, identity.Checkout)
	if err != nil {
		return redemptionPayload(nil, err)
	}
	redemption, err := m.services.Coupons.Redeem(ctx, actor, coupon.Spending{ClaimID: claimID, OrderID: orderID, Subtotal: subtotal, UserID: owner})
	if refusal := fault.AsRefusal(err); refusal != nil && refusal.Code == fault.NotFound && userID == nil && actor.Has(identity.Checkout) {
		err = input.Invalid("userId", "must name the claim's owner")
	}
	return redemptionPayload(redemption, err)
}

func (m mutation) CouponRefund(ctx context.Context, claimID, orderID string) (*generated.RedemptionPayload, error) {
	checkout, err := identity.RequireUser(ctx, identity.Checkout)
	if err != nil {
		return nil, err
	}
	return redemptionPayload(m.services.Coupons.Refund(ctx, checkout, claimID, orderID))
}
