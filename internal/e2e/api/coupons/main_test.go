// Package coupons tests coupons, claims and the checkout.
package coupons

import (
	"testing"

	"github.com/ovation/ovation/internal/e2e/kit"
)

type vars = kit.Vars

func TestMain(m *testing.M) { kit.Main(m) }
