package transport

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"github.com/ovation/ovation/internal/base/share"
)

const (
	// A connection pauses after its vote is refused for overload. A refusal takes nearly half the time of a vote, so
	// thousands of clients that asked again at once would leave no time for the votes that have been let in.
	shortestPause, longestPause = time.Second, 5 * time.Second
	lookAgainAfter              = 250 * time.Millisecond
	// These are the rates of one connection while the voters need the time. A request counts once more for each costPerRequest.
	socketMessagesASecond, requestsASecond = 100, 10
	throttleBurst, costPerRequest          = 20, 200
)

// throttle slows a connection that sends without a pause. It always has something to read, so a few
// such clients would keep the processors from ever looking at the voters' connections.
func (s *Server) throttle(who client, pace *rate.Limiter, count int) {
	if !pace.AllowN(time.Now(), count) && !who.exempt() && s.Scheduler.VotersNeedTime() {
		_ = pace.WaitN(context.Background(), count)
	}
}

type connKey struct{}

// httpConn is what the requests of one connection share.
type httpConn struct {
	net.Conn
	pace *rate.Limiter
}

func withConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, httpConn{conn, rate.NewLimiter(requestsASecond, throttleBurst)})
}

// slowDown follows a request that no user's rate bounds: one with no good token, or one refused with RATE_LIMITED.
// A proxy's next request is another client's, and may be the producer's, so its connection is spared.
func (s *Server) slowDown(r *http.Request, who client, op operation, err error) {
	conn, served := r.Context().Value(connKey{}).(httpConn)
	switch overloaded, proxy := errors.Is(err, share.ErrOverloaded), s.trusts(peerOf(r)); {
	case overloaded && proxy:
		s.overloaded.Store(conn.Conn, shortestPause)
	case overloaded:
		s.overloaded.Store(conn.Conn, longestPause)
	case served && !proxy:
		s.throttle(who, conn.pace, min(1+op.cost.Estimate/costPerRequest, requestsASecond))
	}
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
