package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/graph/model"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/coupon"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/live"
)

func (q query) Coupon(ctx context.Context, id string) (*coupon.Coupon, error) {
	return q.services.Coupons.Get(ctx, id)
}

func (q query) CouponByCode(ctx context.Context, code string) (*coupon.Coupon, error) {
	return findByCode(ctx, q.resolver, func(*identity.Caller) (*coupon.Coupon, error) { return q.services.Coupons.GetByCode(ctx, code) })
}

func (q query) SingleUseCode(ctx context.Context, code string) (*coupon.Code, error) {
	return findByCode(ctx, q.resolver, func(user *identity.Caller) (*coupon.Code, error) { return q.services.Coupons.FindCode(ctx, user, code) })
}

// findByCode runs a signed-in user's look-up, and limits the rate of their misses.
func findByCode[T any](ctx context.Context, r *resolver, find func(user *identity.Caller) (*T, error)) (*T, error) {
	user, err := identity.RequireUser(ctx)
	if err != nil {
		return nil, err
	}
	misses := limiterFor(user, r.codeMisses)
	if err := misses.Check(user.ID); err != nil {
		return nil, err
	}
	found, err := find(user)
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, misses.Take(user.ID)
	}
	// Guesses sent at once all pass the first check, so a hit is shown only while misses are left.
	return found, misses.Check(user.ID)
}

func (q query) Coupons(ctx context.Context, status *coupon.Status, statuses []coupon.Status, search *string, first int, after *string) (*model.CouponConnection, error) {
	if err := maySearch(ctx, search); err != nil {
		return nil, err
	}
	if status != nil && statuses != nil {
		return nil, fault.New(fault.BadUserInput, "give status or statuses, not both")
	} else if status != nil {
		statuses = []coupon.Status{*status}
	}
	return q.services.Coupons.List(ctx, coupon.Filter{Statuses: statuses, Search: search, Unlisted: identity.IsStaff(ctx)}, page.Request{First: first, After: after})
}

func (p pollFields) Unlocks(ctx context.Context, of *poll.Poll) ([]*coupon.Coupon, error) {
	return nodes(p.services.Coupons.List(ctx, coupon.Filter{RequiresPollID: &of.ID}, page.Request{First: page.MaxFirst}))
}

func (c couponFields) UsedCount(ctx context.Context, of *coupon.Coupon) (int, error) {
	return c.services.Coupons.UsedCount(ctx, of)
}

func (c couponFields) RequiresPoll(ctx context.Context, of *coupon.Coupon) (*poll.Poll, error) {
	if of.RequiresPollID == nil {
		return nil, nil
	}
	required, err := c.services.Polls.Get(ctx, *of.RequiresPollID)
	if required == nil || (!required.Listed && !identity.IsStaff(ctx)) {
		return nil, err
	}
	return required, err
}

func (c couponFields) ViewerClaimsLeft(ctx context.Context, of *coupon.Coupon) (int, error) {
	caller := identity.Identify(ctx)
	if !takesPart(caller) || caller.Guest {
		return 0, nil
	}
	return c.services.Coupons.ClaimsLeft(ctx, caller.ID, of)
}

func couponPayload(subject *coupon.Coupon, err error) (*generated.CouponPayload, error) {
	refusals, err := userErrors(err)
	return &generated.CouponPayload{Coupon: subject, UserErrors: refusals}, err
}

func (m mutation) CouponCreate(ctx context.Context, in map[string]any, key *string) (*generated.CouponPayload, error) {
	return couponPayload(guarded2(ctx, requireAdmin, m.services.Coupons.Add, in, key))
}

func (m mutation) CouponUpdate(ctx context.Context, id string, in map[string]any) (*generated.CouponPayload, error) {
	return couponPayload(guarded2(ctx, requireAdmin, m.services.Coupons.Update, id, in))
}

func (m mutation) CouponCodesCreate(ctx context.Context, id string, count int, key string) (*generated.CouponCodesPayload, error) {
	admin, err := requireAdmin(ctx)
	if err != nil {
		return nil, err
	}
	codes, err := m.services.Coupons.AddCodes(ctx, admin, id, count, key)
	refusals, err := userErrors(err)
	return &generated.CouponCodesPayload{Codes: codes, UserErrors: refusals}, err
}

func (c couponFields) Codes(ctx context.Context, of *coupon.Coupon, used *bool, first int, after *string) (*model.CouponCodeConnection, error) {
	// RequireStaff would let an admin and an observer share one subscription's result.
	staff, err := identity.RequireUser(ctx, identity.Admin, identity.Observer)
	if err != nil {
		return nil, err
	}
	return c.services.Coupons.Codes(ctx, staff, of, used, page.Request{First: first, After: after})
}

func (s subscription) LiveCoupon(ctx context.Context, id string) (<-chan *coupon.Coupon, error) {
	live.Follow(ctx, coupon.Topic(id))
	return live.Once(s.services.Coupons.Get(ctx, id))
}

func (s subscription) LiveCoupons(ctx context.Context, statuses []coupon.Status, first int) (<-chan []*coupon.Coupon, error) {
	live.Follow(ctx, coupon.AllTopic)
	return live.Once(nodes(s.services.Coupons.List(ctx, coupon.Filter{Statuses: statuses}, page.Request{First: first})))
}
