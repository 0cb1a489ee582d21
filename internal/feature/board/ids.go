package board

import (
	"crypto/rand"
	"math/big"
)

// IDRange is the upper bits that the ids of one board's articles share. So an article's id says which board it is on, and a vote
// needs no look-up for that. Main's range is 0. Any other is random, as is where its ids begin and how far apart they are,
// which makes an id one of about 2^63. The ids still grow, so that a tie in a ranking goes to the newer article.
type IDRange int64

const (
	offsetBits = 39
	// The ranges from lowestRange on give ids of 19 digits.
	lowestRange, rangeCount = 1 << 21, 1<<24 - 1<<21
	// Ids begin in the lower half of their range. With these gaps, the upper half has room for over 60 million.
	firstOffsets   = 1 << (offsetBits - 1)
	minGap, maxGap = 10, 1 << 12
)

func RangeOf(articleID int64) IDRange { return IDRange(articleID >> offsetBits) }

// Bounds returns the lowest and the highest id in the range.
func (r IDRange) Bounds() (low, high int64) {
	return int64(r) << offsetBits, int64(r)<<offsetBits + (1<<offsetBits - 1)
}

func randomBelow(limit int64) int64 {
	number, _ := rand.Int(rand.Reader, big.NewInt(limit)) // The reader never fails.
	return number.Int64()
}

// NewIDs returns a function that gives the ids of some new articles, which follow the board's highest id, or 0 if it has none.
// It gives the same ids for the same argument, as ledger's Create needs.
func (r IDRange) NewIDs(count int) func(highest int64) []int64 {
	low, _ := r.Bounds()
	start, gaps := low, make([]int64, count)
	for i := range gaps {
		if gaps[i] = 1; r != 0 {
			gaps[i] = minGap + randomBelow(maxGap-minGap)
		}
	}
	if r != 0 {
		start += randomBelow(firstOffsets)
	}
	return func(highest int64) []int64 {
		if highest == 0 {
			highest = start
		}
		ids := make([]int64, count)
		for i, gap := range gaps {
			highest += gap
			ids[i] = highest
		}
		return ids
	}
}
