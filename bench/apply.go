package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"time"

	"github.com/google/uuid"

	"github.com/ovation/ovation/bench/load"
)

const applyCode = `mutation($code: String!, $user: ID!, $order: String!, $subtotal: MoneyInput!) { ` +
	`couponApply(code: $code, userId: $user, orderId: $order, subtotal: $subtotal) { redemption { id discount { amount } } userErrors { code } } }`

// applyRush is rush at a shop's checkout: each customer types the same code, and two servers share them.
func applyRush(ctx context.Context, r *rig) error {
	customers, stock := scaled(r, rushUsers), scaled(r, rushStock)
	return r.compare(ctx, comparison{
		title:      fmt.Sprintf("%d customers apply one code with a stock of %d, on two servers, %d connections", customers, stock, r.Connections),
		contenders: []*contender{ovation.times(2), plain.times(2)},
		columns:    []string{"applies a second while stock lasts", "p99 ms of an apply", "answers a second in all"},
		round: func(ctx context.Context, s *server) ([]float64, error) {
			if _, err := s.sellOut(ctx, scaled(r, warmUpStock), scaled(r, warmUpStock)); err != nil {
				return nil, err
			}
			answers, err := s.sellOut(ctx, customers, stock)
			if err != nil {
				return nil, err
			}
			applies := answers.With(load.OK)
			return []float64{applies.PerSecond(), milliseconds(applies.Latency(0.99)), answers.PerSecond()}, nil
		},
	})
}

// sellOut has each customer apply a new code. It fails unless exactly the stock is spent, in the replies and in PostgreSQL.
func (s *server) sellOut(ctx context.Context, customers, stock int) (load.Samples, error) {
	coupon, err := s.createOffer(ctx, map[string]any{"totalCount": stock})
	if err != nil {
		return nil, err
	}
	answers, err := load.Run(ctx, s.applying(coupon, load.Plan{Connections: s.rig.Connections, Requests: customers}))
	if err != nil {
		return nil, err
	}
	if outcomes := answers.Outcomes(); outcomes[load.OK] != stock || outcomes["SOLD_OUT"] != customers-stock {
		return nil, fmt.Errorf("%d customers and a stock of %d gave %v", customers, stock, outcomes)
	}
	if !s.isOvation() {
		return answers, s.expectRows(ctx, stock, "redemptions WHERE coupon_id = $1", coupon.id)
	}
	if err := s.expectRows(ctx, stock, "claims WHERE coupon_id = $1", coupon.id); err != nil {
		return nil, err
	}
	return answers, s.expectRows(ctx, stock, "coupon_redemptions WHERE coupon_id = $1", coupon.id)
}

// applying fills a plan in with applies of a coupon's code, each for a new customer.
func (s *server) applying(coupon offer, plan load.Plan) load.Plan {
	shop := s.rig.role("checkout")
	plan.Addr, plan.Others = s.addr, s.others
	plan.Request = func(int) (string, []byte) {
		return shop, cartBody(applyCode, coupon.code, uuid.NewString(), uuid.NewString())
	}
	return plan
}

// applyAll applies a new coupon's code, and fails unless each apply is accepted and is a row in SQL.
func (s *server) applyAll(ctx context.Context, plan load.Plan) (load.Samples, error) {
	coupon, err := s.createOffer(ctx, nil)
	if err != nil {
		return nil, err
	}
	applies, err := s.run(ctx, s.applying(coupon, plan))
	if err != nil {
		return nil, err
	}
	return applies, s.expectRows(ctx, len(applies), "coupon_redemptions WHERE coupon_id = $1", coupon.id)
}

// cartBody is a check or an apply for a cart of 50 dollars. It is built while the clock runs, so it only joins strings.
func cartBody(query, code, user, order string) []byte {
	return []byte(`{"query":"` + query + `","variables":{"code":"` + code + `","user":"` + user + `","order":"` + order +
		`","subtotal":{"amount":"50.00","currency":"USD"}}}`)
}

// offer is a coupon with the code that customers type.
type offer struct {
	entity
	code string
}

// createOffer makes a coupon for 10 dollars off. terms are fields of CouponCreateInput, of which a peer knows only totalCount.
func (s *server) createOffer(ctx context.Context, terms map[string]any) (offer, error) {
	code, endsAt := rand.Text(), time.Now().Add(time.Hour).Truncate(time.Second)
	if !s.isOvation() {
		_, err := s.db.ExecContext(ctx, "INSERT INTO coupons (id, code, ends_at, left_count, amount_off_cents) VALUES ($1, $1, $2, $3, 1000)",
			code, endsAt, terms["totalCount"])
		return offer{entity{id: code}, code}, err
	}
	input := map[string]any{"name": "10 off", "code": code, "currency": "USD", "amountOff": "10", "totalCount": ampleStock, "endsAt": endsAt}
	maps.Copy(input, terms)
	data, err := s.admin(ctx, `mutation($input: CouponCreateInput!) { couponCreate(input: $input) { coupon { id } userErrors { message } } }`,
		map[string]any{"input": input})
	return offer{entity{id: data.Get("couponCreate.coupon.id").String()}, code}, err
}
