package coupons

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestCallersWhoShareAScreeningEachSeeTheirOwnAllowance(t *testing.T) {
	const (
		users, limit = 20, 3
		check        = `query($subtotal: MoneyInput!) { it: couponCheck(code: "TEN", subtotal: $subtotal) { coupon { viewerClaimsLeft } } }`
		claim        = `mutation($id: ID!) { it: couponClaim(id: $id, code: "TEN", idempotencyKey: "typed") { claim { coupon { viewerClaimsLeft } } } }`
	)
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		var reads pauser
		s := api.StartClockedShop(t, site, reads.option(t))
		id := s.Create(vars{"code": "TEN", "claimsPerUser": limit, "totalCount": 100})
		for user := 1; user < users; user += 2 {
			s.As(fmt.Sprint("user-", user)).Must(api.CouponClaim, vars{"id": id, "key": "earlier"})
		}
		assertLeft := func(query string, variables vars, path string, taken int) {
			// The crowd gathers behind a screening that waits.
			read, resume := reads.pauseAfter("coupon_redemptions", "found.claim_id IN")
			first := s.As("first").Begin(check, vars{"subtotal": api.USD(50)})
			<-read
			replies := make([]func() *kit.Reply, users)
			for user := range replies {
				replies[user] = s.As(fmt.Sprint("user-", user)).Begin(query, variables)
			}
			s.As("first").Must(`{ viewer { id } }`)
			close(resume)
			first()
			for user, reply := range replies {
				assert.Equal(t, limit-user%2-taken, reply().Int(path), "user %d", user)
			}
		}
		assertLeft(check, vars{"subtotal": api.USD(50)}, "it.coupon.viewerClaimsLeft", 0)
		assertLeft(claim, vars{"id": id}, "it.claim.coupon.viewerClaimsLeft", 1)
	})
}
