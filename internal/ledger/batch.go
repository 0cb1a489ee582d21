package ledger

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/ledger/journal"
)

const (
	// maxWaitingBatches is how many batches may wait for SQL at once. With two the archiver always has a next one. More would only
	// make them smaller, and let Redis give away more stock during an outage of SQL.
	maxWaitingBatches = 2
	// fullPause is the wait before commands go to a full journal again.
	fullPause = 50 * time.Millisecond
)

// batch is commands that are decided together.
type batch[T any] struct {
	// A request that has been answered is nil.
	requests   []*request[T]
	generation string
	*journal.Decision
	entities map[string]*T
}

// sendBatches has Lua decide one batch after another, while the earlier ones wait for the archiver. A batch
// is the commands that have queued meanwhile, so a lone command does not wait, and a crowd shares the cost.
func (p *Partition[T]) sendBatches(ctx context.Context) {
	waiting := semaphore.NewWeighted(maxWaitingBatches)
	for waiting.Acquire(ctx, 1) == nil {
		b := &batch[T]{requests: slices.DeleteFunc(p.takeQueued(ctx), (*request[T]).abandoned)}
		if len(b.requests) == 0 {
			waiting.Release(1)
			continue
		}
		err := p.decide(ctx, b)
		go func() {
			defer waiting.Release(1)
			ctx, cancel := context.WithTimeout(ctx, answerWithin)
			defer cancel()
			if err == nil {
				b.returnThoseLackingParticipants()
				err = p.await(ctx, b.generation, b.Entry)
			}
			b.answer(p.kind.Name, err)
		}()
	}
}

// takeQueued waits only until there is one command.
func (p *Partition[T]) takeQueued(ctx context.Context) (requests []*request[T]) {
	for len(requests) == 0 || (len(p.queue) > 0 && len(requests) < journal.MaxBatchCommands) {
		select {
		case r := <-p.queue:
			requests = append(requests, r)
		case <-ctx.Done():
			return requests
		}
	}
	return requests
}

// decide never repeats a call that failed: the batch may have been decided although no reply says so.
func (p *Partition[T]) decide(ctx context.Context, b *batch[T]) (err error) {
	p.metrics.batchCommands.Observe(float64(len(b.requests)))
	commands, loaded := make([]*journal.Sent, len(b.requests)), []journal.Loaded{}
	for i, r := range b.requests {
		commands[i], loaded = r.command, append(loaded, r.loaded...)
	}
	b.generation = p.Generation()
	switch b.Decision, err = p.journal.Decide(ctx, b.generation, commands, loaded); {
	case errors.Is(err, journal.ErrBroken):
		// Lua decided nothing. The check resets Redis or learns its generation, so that the commands can be sent again.
		return cmp.Or(p.check(ctx), errNoEffect)
	case errors.Is(err, journal.ErrFull):
		p.askForCheck()
		clock.Pause(ctx, fullPause)
	case err == nil:
		b.entities, err = p.kind.decode(b.Heads)
	}
	return err
}

// returnThoseLackingParticipants answers at once the commands that only need a participant read from SQL. Other declined
// commands wait for the round, since a flood of them would otherwise be sent again in a tight loop.
func (b *batch[T]) returnThoseLackingParticipants() {
	for i, verdict := range b.Verdicts {
		if verdict.Decline == journal.LacksParticipants {
			b.requests[i].answered <- answer[T]{verdict: verdict}
			b.requests[i] = nil
		}
	}
}

// answer gives the callers an error, or else their verdicts, for which the batch's entry must be in SQL.
func (b *batch[T]) answer(partition journal.Name, err error) {
	for i, r := range b.requests {
		if r != nil && err != nil {
			r.answered <- answer[T]{err: err}
		} else if r != nil {
			seen := Seen[T]{Entity: b.entities[r.command.Entity], At: b.At}
			r.answered <- answer[T]{verdict: b.Verdicts[i], outcome: Outcome[T]{seen, b.Verdicts[i].Refusal, partition.RecordID(b.Entry, i), b.Verdicts[i].Spent}}
		}
	}
}

func (r *request[T]) abandoned() bool { return r.ctx.Err() != nil }
