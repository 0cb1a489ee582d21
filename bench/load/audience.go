package load

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	awaitWithin = time.Minute
	// loggedEvery keeps the times of one watcher in so many.
	loggedEvery = 10
)

// Audience is websockets or event streams that watch one poll's ballotCount.
type Audience struct {
	watchers []*watcher
	reading  sync.WaitGroup
}

type watcher struct {
	conn              io.Closer
	count, deliveries atomic.Int64
	// log is kept only if logged is set, and is read only once the Audience is closed.
	logged bool
	log    []Sighting
}

// Sighting is a ballotCount, and when a voter or a watcher got it.
type Sighting struct {
	Count int64
	At    time.Time
	// digest tells a watcher's values apart.
	digest uint32
}

// gather has open connect each watcher, and then runs the function that open returns, which reads until the connection ends.
func gather(size, atOnce int, open func(number int, w *watcher) (read func(), err error)) (*Audience, error) {
	a := &Audience{}
	var opening errgroup.Group
	opening.SetLimit(atOnce)
	for number := range size {
		w := &watcher{logged: number%loggedEvery == 0}
		w.count.Store(-1)
		a.watchers = append(a.watchers, w)
		opening.Go(func() error {
			read, err := open(number, w)
			if err == nil {
				a.reading.Go(read)
			}
			return err
		})
	}
	return a, opening.Wait()
}

// see notes a message, if it has a ballotCount.
func (w *watcher) see(message []byte) {
	if count := BallotCount(message); count >= 0 {
		if w.logged {
			w.log = append(w.log, Sighting{Count: count, At: time.Now(), digest: crc32.ChecksumIEEE(message)})
		}
		w.deliveries.Add(1)
		w.count.Store(count)
	}
}

// BallotCount returns the number with which the first ballotCount in some JSON begins, or -1. An alias gives any field that name.
func BallotCount(text []byte) (count int64) {
	_, value, found := bytes.Cut(text, []byte(`"ballotCount":`))
	if !found {
		return -1
	}
	for _, digit := range bytes.TrimPrefix(value, []byte(`"`)) {
		if digit < '0' || digit > '9' {
			break
		}
		count = 10*count + int64(digit-'0')
	}
	return count
}

// Await waits until every watcher shows exactly this count.
func (a *Audience) Await(count int) error {
	deadline := time.Now().Add(awaitWithin)
	for number, w := range a.watchers {
		for w.count.Load() != int64(count) {
			if time.Now().After(deadline) {
				return fmt.Errorf("watcher %d shows %d ballots, not %d", number, w.count.Load(), count)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
	return nil
}

// Deliveries counts the values that have arrived.
func (a *Audience) Deliveries() (total int) {
	for _, w := range a.watchers {
		total += int(w.deliveries.Load())
	}
	return total
}

// Close hangs up.
func (a *Audience) Close() {
	for _, w := range a.watchers {
		if w.conn != nil {
			_ = w.conn.Close()
		}
	}
	a.reading.Wait()
}

// DifferentValues counts, once closed, the different messages that the logged watchers got.
func (a *Audience) DifferentValues() int {
	digests := map[uint32]bool{}
	for _, w := range a.watchers {
		for _, seen := range w.log {
			digests[seen.digest] = true
		}
	}
	return len(digests)
}

// Lags returns, once closed, how long after each reply each logged watcher got a count at least as high.
func (a *Audience) Lags(replies []Sighting) (lags []time.Duration) {
	const repliesSampled = 2000
	for _, w := range a.watchers {
		for i := 0; i < len(replies) && len(w.log) > 0; i += len(replies)/repliesSampled + 1 {
			first := sort.Search(len(w.log), func(j int) bool { return w.log[j].Count >= replies[i].Count })
			lags = append(lags, max(0, w.log[first].At.Sub(replies[i].At)))
		}
	}
	return lags
}
