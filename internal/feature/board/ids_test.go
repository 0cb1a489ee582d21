package board

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIDsOnMainCountUp(t *testing.T) {
	assert.Equal(t, []int64{1, 2}, IDRange(0).NewIDs(2)(0))
	assert.Equal(t, []int64{8}, IDRange(0).NewIDs(1)(7))
}

func TestIDsOnABoardGrowWithinItsRange(t *testing.T) {
	for _, ids := range []IDRange{lowestRange, lowestRange + rangeCount - 1} {
		pick := ids.NewIDs(1000)
		first := pick(0)
		assert.Equal(t, first, pick(0), "a create picks twice")
		assert.NotEqual(t, first[0], ids.NewIDs(1)(0)[0])

		all := append(first, pick(first[999])...)
		assert.True(t, slices.IsSorted(all))
		for _, id := range []int64{all[0], all[1999]} {
			assert.Equal(t, ids, RangeOf(id))
			assert.Len(t, strconv.FormatInt(id, 10), 19)
		}
	}
}
