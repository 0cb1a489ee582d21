package transport

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/ovation/ovation/internal/base/share"
)

// A connection rests after its vote is refused for overload. A refusal takes nearly half the time of a vote, so
// thousands of clients that asked again at once would leave no time for the votes that have been let in.
const (
	shortestRest, longestRest = time.Second, 5 * time.Second
	lookAgainAfter            = 250 * time.Millisecond
)

type connKey struct{}

func withConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

// noteRefusal has a request's connection rest once the reply is sent.
func (s *Server) noteRefusal(r *http.Request) {
	longest := longestRest
	if s.proxies.trusts(peerOf(r)) {
		// A proxy's next request is another client's, and may be the producer's.
		longest = shortestRest
	}
	if conn := r.Context().Value(connKey{}); conn != nil {
		s.refused.Store(conn, longest)
	}
}

// restIfRefused runs on a connection's own goroutine between two requests, where a wait takes the least memory.
func (s *Server) restIfRefused(conn net.Conn, state http.ConnState) {
	if longest, refused := s.refused.LoadAndDelete(conn); refused && state == http.StateIdle {
		s.rest(longest.(time.Duration))
	}
}

// rest goes on while the processors are busy, so a slower machine gives fewer refusals.
func (s *Server) rest(longest time.Duration) {
	began := time.Now()
	time.Sleep(shortestRest)
	for time.Since(began) < longest && s.scheduler.VotersNeedTime() {
		time.Sleep(lookAgainAfter)
	}
}

// answerSparingStack is answer for a connection's goroutine. Executing grows a stack to several times what waiting needs,
// and a connection would keep that while it waits again. So when requests are queueing, a new goroutine executes.
func (s *Server) answerSparingStack(ctx context.Context, who client, work *share.Work, op operation, buffer []byte) []byte {
	if s.scheduler.Waiting() == 0 {
		return s.answer(ctx, who, work, op, buffer)
	}
	return s.answerAside(ctx, who, work, op, buffer)
}

// answerAside is apart so that only its arguments move to the heap.
func (s *Server) answerAside(ctx context.Context, who client, work *share.Work, op operation, buffer []byte) []byte {
	response := make(chan []byte)
	go func() { response <- s.answer(ctx, who, work, op, buffer) }()
	return <-response
}
