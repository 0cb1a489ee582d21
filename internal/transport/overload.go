package transport

import (
	"context"
	"net"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"github.com/ovation/ovation/internal/base/share"
)

// A connection pauses after its vote is refused for overload. A refusal takes nearly half the time of a vote, so
// thousands of clients that asked again at once would leave no time for the votes that have been let in.
const (
	shortestPause, longestPause = time.Second, 5 * time.Second
	lookAgainAfter              = 250 * time.Millisecond
)

// These are the rates of one connection while the voters need the time.
const socketMessagesASecond, throttleBurst = 100, 20

// throttle slows a connection that sends without a pause. It always has something to read, so a few
// such clients would keep the processors from ever looking at the voters' connections.
func (s *Server) throttle(who client, pace *rate.Limiter) {
	if !pace.Allow() && !who.exempt() && s.Scheduler.VotersNeedTime() {
		_ = pace.Wait(context.Background())
	}
}

type connKey struct{}

// noteOverload has a request's connection pause once the reply is sent.
func (s *Server) noteOverload(r *http.Request) {
	longest := longestPause
	if s.trusts(peerOf(r)) {
		// A proxy's next request is another client's, and may be the producer's.
		longest = shortestPause
	}
	s.overloaded.Store(r.Context().Value(connKey{}), longest)
}

// pauseIfOverloaded runs on a connection's own goroutine between two requests, where a wait takes the least memory.
func (s *Server) pauseIfOverloaded(conn net.Conn, state http.ConnState) {
	if longest, refused := s.overloaded.LoadAndDelete(conn); refused && state == http.StateIdle {
		s.pause(longest.(time.Duration))
	}
}

// pause goes on while the processors are busy, so a slower machine gives fewer refusals.
func (s *Server) pause(longest time.Duration) {
	began := time.Now()
	time.Sleep(shortestPause)
	for time.Since(began) < longest && s.Scheduler.VotersNeedTime() {
		time.Sleep(lookAgainAfter)
	}
}

// answerSparingStack is answer for a connection's goroutine. Executing grows a stack to several times what waiting needs,
// and a connection would keep that while it waits again. So when requests are queueing, a new goroutine executes.
func (s *Server) answerSparingStack(ctx context.Context, who client, work *share.Work, op operation) []byte {
	if s.Scheduler.Waiting() == 0 {
		return s.answer(ctx, who, work, op)
	}
	response := make(chan []byte)
	go func() { response <- s.answer(ctx, who, work, op) }()
	return <-response
}
