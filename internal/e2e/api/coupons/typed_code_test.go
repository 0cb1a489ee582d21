package coupons

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/e2e/api"
	"github.com/ovation/ovation/internal/e2e/kit"
)

func TestACodeInAnyScriptIsFoundHoweverItIsTyped(t *testing.T) {
	kit.Each(t, func(t *testing.T, site *kit.Site) {
		shop := api.Shop{Server: site.Start()}
		for kept, spellings := range map[string][]string{
			"SAVE10":    {"ＳＡＶＥ１０", "SAVE10\u200e", "\u202asa\u00adve10\u202c", "\u3000ｓａｖｅ10\u2800", "𝐒𝐀𝐕𝐄𝟏𝟎"},
			"SPRING_20": {"Spring_20", "spring＿20"},
			"SPRING-20": {"spring\u201120", "Spring–20"},
			"HÖST20":    {"höst20", "ho\u0308st20"},
			"双11":       {"双１１"},
			"СКИДКА":    {"скидка"},
			"GRÜSSE":    {"Grüße", "GRÜẞE"},
			"ΜΑΙΟΣ":     {"Μάιος", "μαιοσ", "ΜΑΪΟΣ"},
			"KIŞINDIR":  {"kışindir", "KIŞİNDİR"},
			"セール":       {"ｾｰﾙ"},
			"छूट10":     {"छूट१०"},
			"خصم20":     {"خصم٢٠", "\u200fخصم۲۰"},
			"할인":        {"\u1112\u1161\u11af\u110b\u1175\u11ab"},

			// Each of these is close to one above, and is another code.
			"HOST20": {"host20"}, "SPRING20": {"spring20"}, "雙11": {"雙11"}, "SAVE1O": {"save1o"}, "छट10": {"छट10"}, "ゼール": {"ｾﾞｰﾙ"},

			strings.Repeat("Ö", 64): {strings.Repeat("o\u0308", 64)},
		} {
			created := shop.Admin().Must(api.CouponCreate, api.CouponInput(vars{"code": spellings[0]}))
			assert.Equal(t, kept, created.Text("couponCreate.coupon.code"))
			shop.AssertSpellings(t, created.Text("couponCreate.coupon.id"), append(spellings, kept)...)
		}
		for _, code := range []string{"\u200e", "10%", "🎉", "\u0301A", "A\u00a0B", "A\nB", strings.Repeat("双", 65), strings.Repeat("A", 100_000)} {
			api.AssertRefused(t, shop.Admin().Do(api.CouponCreate, api.CouponInput(vars{"code": code})), "INVALID", "input", "code")
		}
	})
}
