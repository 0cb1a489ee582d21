package webhook

import (
	"context"
	"encoding/json"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/feature/event"
)

const (
	// maxSending bounds one server's requests to the receiver, and so its memory, however far behind it is.
	maxSending = 32
	sendWithin = 15 * time.Second
	// A server looks for events this often while it is idle, and pauses this long between two exchanges while it is busy.
	idlePause, busyPause = 250 * time.Millisecond, 25 * time.Millisecond
	stopWithin           = 2 * time.Second
)

// Render returns each event with its records, as JSON.
type Render func(context.Context, []*event.Row) ([]json.RawMessage, error)

// body is the form that Standard Webhooks recommends.
func body(what event.Type, at clock.Time, data json.RawMessage) []byte {
	// All three can be encoded.
	text, _ := json.Marshal(map[string]any{"type": what, "timestamp": at, "data": data})
	return text
}

// Deliver sends events until ctx ends. Every server does, and each leases other events.
func (s *Service) Deliver(ctx context.Context, render Render) {
	if s.receiver == nil {
		return
	}
	defer s.receiver.client.CloseIdleConnections()
	results, sending, leased := make(chan try, maxSending), 0, map[int64]bool{}
	var finished []try
	for pause := idlePause; clock.Pause(ctx, pause); {
		for ; len(results) > 0; sending-- {
			finished = append(finished, <-results)
		}
		if pause = idlePause; len(finished) == 0 && (sending == maxSending || !s.hasWork(ctx)) {
			if sending > 0 {
				pause = busyPause * 2
			}
			continue
		}
		// After an error the results are kept for the next exchange.
		if taken, err := s.exchange(ctx, leased, finished, maxSending-sending); err == nil {
			for _, made := range finished {
				delete(leased, made.EventID)
			}
			for _, each := range taken {
				leased[each.EventID] = true
			}
			finished, sending, pause = nil, sending+len(taken), busyPause
			if !s.begin(ctx, render, taken, results) {
				pause = time.Second
			}
		}
	}
	// The stop has cut the tries off. Giving their leases back spares the next server the wait.
	for ; sending > 0; sending-- {
		finished = append(finished, <-results)
	}
	if len(finished) > 0 {
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopWithin)
		defer cancel()
		_, _ = s.exchange(last, leased, finished, 0) // If it fails, the leases lapse.
	}
}

// begin starts a try of each delivery, which ends in one result. It reports false if their records could not be read.
func (s *Service) begin(ctx context.Context, render Render, taken []delivery, results chan<- try) bool {
	if len(taken) == 0 {
		return true
	}
	ids, unsent := make([]int64, len(taken)), map[int64]delivery{}
	for i, each := range taken {
		ids[i], unsent[each.EventID] = each.EventID, each
	}
	var events []*event.Row
	var data []json.RawMessage
	err := s.sql.Read(ctx, func(db *gorm.DB) error { return db.Order("id").Find(&events, "id IN ?", ids).Error })
	if err == nil {
		data, err = render(ctx, events)
	}
	for i := 0; err == nil && i < len(events); i++ {
		made := try{delivery: unsent[events[i].Number]}
		delete(unsent, made.EventID)
		go func() {
			failure := s.receiver.send(ctx, events[i].ID(), body(events[i].Type, events[i].At, data[i]), sendWithin)
			if made.delivered = failure == nil; ctx.Err() == nil {
				made.failure = failure
			}
			results <- made
		}()
	}
	// With no error, these are events that have just been dropped.
	for _, each := range unsent {
		results <- try{delivery: each, delivered: err == nil}
	}
	if err != nil && ctx.Err() == nil {
		s.log.Warn("cannot read the records for the webhook; trying again", "cause", err)
	}
	return err == nil
}
