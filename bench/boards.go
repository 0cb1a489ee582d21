package main

import (
	"bytes"
	"fmt"
	"time"

	"github.com/ovation/ovation/bench/load"
)

const listOfBoard = `query($board: ID!, $keys: [String!], $search: String, $first: Int! = 25, $count: Boolean! = false) {
	articles(board: $board, keys: $keys, search: $search, first: $first) { totalCount @include(if: $count) nodes { id key title link votes viewerHasVoted } } }`

// boards measures a board of a thousand items alone, and then beside a board of a million and 10,000 small ones.
func boards(s *site) {
	const smallSize, lookedUp = 1000, 100
	largeSize := scaled(scaled(1_000_000))
	small, large := s.createBoard(nil), s.createBoard(nil)
	pageAndKeys := func(board string, size int) (page, keys float64) {
		var spread []string
		for i := range lookedUp {
			spread = append(spread, fmt.Sprint("post-", 1+i*size/lookedUp))
		}
		return s.timeList(object{"board": board}, pageArticles), s.timeList(object{"board": board, "keys": spread, "first": lookedUp}, lookedUp)
	}
	s.seed(func() { s.seedItems("id = '"+small+"'", smallSize) })
	pageAlone, keysAlone := pageAndKeys(small, smallSize)
	s.report("A thousand articles: the first page, ms", pageAlone)
	s.report("A thousand articles: 100 keys, ms", keysAlone)
	s.seed(func() {
		s.seedBoards(small, scaled(10_000))
		s.seedItems("id LIKE 'seeded-%'", 5)
		s.seedItems("id = '"+large+"'", largeSize)
	})

	awaitIdle := s.wake(large)
	for _, board := range []struct {
		name, id string
		size     int
	}{{"The same board among a million", small, smallSize}, {"The board of a million", large, largeSize}} {
		page, keys := pageAndKeys(board.id, board.size)
		s.report(board.name+": the first page, times as long (target 1)", page/pageAlone)
		s.report(board.name+": 100 keys, times as long (target 1)", keys/keysAlone)
	}
	for _, word := range []struct{ oneIn, targetMS int }{{100_000, 20}, {200, 200}, {10, 200}, {1, 200}} {
		s.report(fmt.Sprintf("Search for a word of 1 article in %d (target %d), ms", word.oneIn, word.targetMS),
			s.timeList(object{"board": large, "search": fmt.Sprintf("in%dis0", word.oneIn)}, min(largeSize/word.oneIn, pageArticles)))
	}
	s.report("Search for a word of 1 article in 10, with totalCount, ms", s.timeList(object{"board": large, "search": "in10is0", "count": true}, pageArticles))
	awaitIdle()
	s.compareGuestsWithMain()
}

// timeList returns the median milliseconds of one reader's requests for a list, which must have so many articles.
func (s *site) timeList(variables object, want int) float64 {
	plan := flatOut(1, scaled(time.Second))
	plan.Reply = func(_ int, body []byte) {
		if got := bytes.Count(body, []byte(`"key":`)); got != want {
			failf("%v gave %d articles, not %d: %.200s", variables, got, want, body)
		}
	}
	readers := &crowd{site: s, body: always(operation(listOfBoard, variables))}
	readers.send(load.Plan{Connections: 1, Requests: 2})
	return readers.send(plan).Latency(0.5).Seconds() * 1000
}

// compareGuestsWithMain has as many guests as users each vote on 25 new articles, in turns.
func (s *site) compareGuestsWithMain() {
	const turns = 3
	guests, _ := s.signInGuests(scaled(600))
	rate := func(board string, tokens []string) float64 {
		voters := s.votesOn(s.postArticles(pageArticles, object{"board": board}))
		voters.token = func(number int) string { return tokens[number/pageArticles] }
		return voters.send(exactly(pageArticles * len(tokens))).PerSecond()
	}
	var onMain, onBoard []float64
	for range turns {
		onMain, onBoard = append(onMain, rate("main", users(len(guests)))), append(onBoard, rate(s.createBoard(nil), guests))
	}
	s.report("Users' votes a second on main", median(onMain))
	s.report("Guests' votes on a board, as a share of that (target 0.9)", median(ratios(onBoard, onMain)))
}

// wake brings some of a board's articles into Redis with a vote each. Its result waits until they have left, which takes over 30 seconds.
// The embedded Redis cannot be asked what it holds.
func (s *site) wake(board string) (awaitIdle func()) {
	const keysOfNoArticle = 30
	ids, bytesBefore := make([]string, scaled(10_000)), redisBytes()
	for n := range ids {
		check(s.db.QueryRow("SELECT id FROM articles WHERE board_id = $1 AND item_key = $2", board, fmt.Sprint("post-", n+1)).Scan(&ids[n]))
	}
	s.report("First votes on idle articles, a second", s.votesOn(ids).send(exactly(len(ids))).PerSecond())
	if s.Embedded || flags.Smoke {
		return func() {}
	}
	s.report("Redis with a million idle articles (target: next to nothing), MB", bytesBefore/megabyte)
	s.report("Redis once 10,000 of them have had a vote, MB", redisBytes()/megabyte)
	return func() {
		await("the idle articles have left Redis", func() bool { return redisKeys() <= keysOfNoArticle })
		s.report("Redis once those are idle again, MB", redisBytes()/megabyte)
	}
}
