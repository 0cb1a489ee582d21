//go:build unix && !race

package failure

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

const (
	targetsPerKind = 200
	// crowdVoters is small, so that each voter has records in many targets and none in others that share a batch with them.
	crowdVoters      = 40
	maxEarlierVoters = 6
	maxSmallStock    = 4
	largeStock       = 1000
)

// The options of every poll of the crowd.
var crowdOptions = []string{strings.Repeat("a", 20), strings.Repeat("b", 20)}

var farFuture = time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC)

// target is an article, a poll or a coupon of the crowd, as it was seeded.
type target struct {
	kind entity
	id   string
	// number is unique among the targets of a trial.
	number int
	// limit is how many records one voter may have, and stock how many a coupon may have in all.
	limit, stock int
	closes       time.Time
	// onBoard is true of every other article. It never closes, and half of its voters are guests.
	onBoard bool
	// warm targets get a command before the first fault. The others load when the crowd first names them.
	warm bool
	// earlier are the records that SQL has before any server starts.
	earlier []command
}

func (t *target) String() string { return fmt.Sprint(t.kind, " ", t.id) }

// newTarget adds a target that stays open and has no records.
func (c *crowd) newTarget(kind entity) *target {
	t := &target{kind: kind, number: len(c.targets) + 1, limit: 1, stock: largeStock, closes: farFuture}
	t.id = strconv.Itoa(t.number)
	if t.onBoard = kind == article && t.number%2 == 0; t.onBoard {
		t.id, t.closes = strconv.FormatInt(firstOnBoard+int64(t.number), 10), never
	} else if kind != article {
		// The ids of polls and coupons are 20 letters.
		t.id = strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprintf("%020d", t.number))
	}
	c.targets = append(c.targets, t)
	return t
}

// newMixedTarget rolls each trait on its own, so that a trial has every mixture of them.
func (c *crowd) newMixedTarget(random *rand.Rand, kind entity, trialTime time.Duration) *target {
	t := c.newTarget(kind)
	t.warm = random.IntN(3) == 0
	if kind != article && random.IntN(3) == 0 {
		t.limit = limitPerUser
	}
	if random.IntN(5) == 0 && !t.onBoard {
		t.closes = time.Now().Add(time.Duration(random.Int64N(int64(trialTime)))).Truncate(time.Millisecond)
	}
	if random.IntN(2) == 0 {
		for _, voter := range random.Perm(crowdVoters)[:1+random.IntN(maxEarlierVoters)] {
			for key := range 1 + random.IntN(t.limit) {
				t.earlier = append(t.earlier, t.command(voter, key))
			}
		}
	}
	if random.IntN(2) == 0 {
		t.stock = len(t.earlier) + 1 + random.IntN(maxSmallStock)
	}
	return t
}

// command is a vote, a ballot or a claim of the crowd. However often it is sent, it may make one record.
type command struct {
	on    *target
	voter int
	// key is empty where a voter may have only one record.
	key string
}

func (t *target) command(voter, key int) command {
	if t.limit == 1 {
		return command{on: t, voter: voter}
	}
	return command{on: t, voter: voter, key: strconv.Itoa(key)}
}

func (q command) voterID() string { return fmt.Sprint("voter", q.voter) }

func (q command) byGuest() bool { return q.on.onBoard && q.voter%2 == 0 }

func (q command) option() string { return crowdOptions[q.voter%len(crowdOptions)] }

func (q command) String() string {
	return fmt.Sprintf("%s on %s with key %q", q.voterID(), q.on, q.key)
}
