package article

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/ledger/journal"
)

const day = clock.Time(86_400_000)

func TestTwoHundredVotesAreWorthADay(t *testing.T) {
	older, newer := &Row{PostedAt: 10 * day, Counts: Counts{Votes: 201}}, &Row{PostedAt: 11 * day, Counts: Counts{Votes: 1}}
	assert.EqualValues(t, 432, newer.Score())
	assert.EqualValues(t, 11*86_400+432, newer.HotScore())
	assert.Equal(t, newer.HotScore(), older.HotScore())
}

func TestEachOrderRanksByItsOwnScore(t *testing.T) {
	row := &Row{ID: 7, PostedAt: 5_999, Counts: Counts{Votes: 2}, RemovedAt: new(day)}
	for order, score := range map[Order]int64{Hot: 5 + 2*432, Top: 2, New: 5_999, LastRemoved: int64(day)} {
		place := Filter{}.list(order).Place(row)
		assert.Equal(t, score, place.Key, order)
		assert.EqualValues(t, 7, place.ID, order)
	}
}

func TestOnlyAListWithOneFilterHasAStoredTotal(t *testing.T) {
	name := new("go")
	for _, c := range []struct {
		filter Filter
		want   *countedList
	}{
		{Filter{Board: "b"}, &countedList{lists: []string{"present"}}},
		{Filter{Removed: true}, &countedList{lists: []string{"removed"}}},
		{Filter{Status: new(Pending)}, &countedList{lists: []string{"pending"}}},
		{Filter{Group: name}, &countedList{[]string{"group"}, "go"}},
		{Filter{Poster: name}, &countedList{[]string{"poster"}, "go"}},
		{Filter{Poster: name, WithAnonymous: true}, &countedList{[]string{"poster", "anonymous"}, "go"}},
		{Filter{Group: name, Poster: name}, nil},
		{Filter{Poster: name, Removed: true}, nil},
		{Filter{PostedSince: new(day)}, nil},
		{Filter{VotedBy: &journal.Voter{ID: "go"}}, nil},
		{Filter{Status: new(Pending), Own: &journal.Voter{}}, nil},
		{Filter{Status: new(Done)}, nil},
		{Filter{Keys: []string{}}, nil},
	} {
		assert.Equal(t, c.want, c.filter.counted(), "%+v", c.filter)
	}
}

func TestAPostersContactIsNotPublic(t *testing.T) {
	private := &Row{Poster: "ann@example.com", PosterPseudonym: new("poster-x"), PosterName: new("Ann <ann@example.com>")}
	assert.Equal(t, "poster-x", private.PublicPoster())
	assert.Nil(t, private.PublicPosterName())

	public := &Row{Poster: "ann", PosterName: new("Ann")}
	assert.Equal(t, "ann", public.PublicPoster())
	assert.Equal(t, new("Ann"), public.PublicPosterName())
}
