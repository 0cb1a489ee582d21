package webhook

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/base/clock"
)

func TestAFailureIsTriedAfterFiveSecondsAndThenEverMoreSeldomForThreeDays(t *testing.T) {
	var now clock.Time
	var delays []time.Duration
	failing := delivery{GiveUpAt: now.Add(giveUpAfter)}
	for failing.fail(now); failing.DueAt != nil; failing.fail(now) {
		delays, now = append(delays, time.Duration(*failing.DueAt-now)*time.Millisecond), *failing.DueAt
	}
	assert.Equal(t, []time.Duration{5 * time.Second, 10 * time.Second, 20 * time.Second}, delays[:3])
	assert.IsNonDecreasing(t, delays)
	assert.InDelta(t, 3.25, float64(now.Seconds())/86400, 0.25, "the last try comes after three days")
}
