package demo

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/tidwall/gjson"
)

const (
	arrivalEvery = 100 * time.Millisecond
	lookEvery    = time.Second
	// moodCycle is how many arrivals it takes for every candidate to have had a surge.
	moodCycle        = 600
	articleVoteEvery = 4
	claimEvery       = 10
)

// The ranges set aside for documentation stand in for the hall's networks, so that there is one to void.
var networks = []string{"192.0.2", "192.0.2", "192.0.2", "198.51.100", "198.51.100", "203.0.113"}

// Play runs the show while its crowd arrives one by one, until it is over or ctx ends.
func (s *Show) Play(ctx context.Context) (err error) {
	arrivals := time.NewTicker(arrivalEvery)
	defer arrivals.Stop()
	for elapsed := time.Duration(0); elapsed <= showLength && err == nil; elapsed += arrivalEvery {
		if elapsed%lookEvery == 0 {
			err = s.advance(ctx, elapsed)
		}
		if err == nil {
			err = s.arrive(ctx, int(elapsed/arrivalEvery))
		}
		select {
		case <-ctx.Done():
			return nil
		case <-arrivals.C:
		}
	}
	return err
}

// arrive ignores refusals: whoever runs the demo may close the poll or pause the coupon.
func (s *Show) arrive(ctx context.Context, number int) (err error) {
	fan := sender{user: fmt.Sprint("fan-", number), address: fmt.Sprintf("%s.%d", networks[rand.N(len(networks))], 1+rand.N(254))}
	if s.current.Get("status").String() == "OPEN" {
		_, err = s.client.call(ctx, fan, `mutation($id: ID!, $option: ID!) { pollVote(id: $id, optionIds: [$option]) { ballot { id } } }`,
			variables{"id": s.current.Get("id").String(), "option": favourite(number, s.current.Get("options.#.id").Array())})
	}
	for _, ids := range [][]string{s.articleIDs, s.askedIDs} {
		if err == nil && number%articleVoteEvery == 0 {
			// The larger of two draws favours the last ones, which then climb the ranking.
			article := ids[max(rand.N(len(ids)), rand.N(len(ids)))]
			_, err = s.client.call(ctx, fan, `mutation($id: ID!) { articleVote(id: $id) { article { id } } }`, variables{"id": article})
		}
	}
	if err == nil && number%claimEvery == 0 {
		_, err = s.client.call(ctx, fan, `mutation($id: ID!) { couponClaim(id: $id) { claim { id } } }`, variables{"id": s.couponID})
	}
	return err
}

// favourite draws an option with odds that drift, so that the lead changes hands.
func favourite(number int, optionIDs []gjson.Result) (optionID string) {
	var best float64
	for i, id := range optionIDs {
		phase := float64(number)/moodCycle + float64(i)/float64(len(optionIDs))
		if appeal := rand.Float64() * (2.5 + math.Sin(2*math.Pi*phase)); appeal >= best {
			best, optionID = appeal, id.String()
		}
	}
	return optionID
}
