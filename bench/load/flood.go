package load

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gorilla/websocket"
)

// Flood is one client with many connections, which sends for as long as its context lasts and minds no refusal.
type Flood struct {
	Connections int
	Manner      Manner
	// Next returns an HTTP request whole, or a websocket's message. Its number counts across all connections.
	Next func(number int) []byte
	// Token, if set, returns the token with which a websocket begins.
	Token func(connection int) string
	// Messages, if set, is how many each websocket sends before it only reads.
	Messages int
}

// Manner is how a Flood uses each connection.
type Manner int

// The manners.
const (
	// InTurn waits for each reply, NeverReads for none, and HangsUp opens a new connection for each request.
	InTurn Manner = iota
	NeverReads
	HangsUp
	// Listens sends one request and reads its endless reply. OnSocket sends and reads on a websocket, both at once.
	Listens
	OnSocket
)

// Run returns how many replies had each outcome.
func (f Flood) Run(ctx context.Context, addrs []string) map[string]int {
	var (
		mu       sync.Mutex
		outcomes = map[string]int{}
		sent     atomic.Int64
		running  sync.WaitGroup
	)
	next := func() []byte { return f.Next(int(sent.Add(1))) }
	note := func(outcome string) {
		mu.Lock()
		defer mu.Unlock()
		outcomes[outcome]++
	}
	for number := range f.Connections {
		addr := addrs[number%len(addrs)]
		running.Go(func() {
			// A connection that the server ends is opened again, as a client's would be.
			for opened := true; opened && ctx.Err() == nil; {
				if f.Manner == OnSocket {
					opened = f.useSocket(ctx, addr, number, next)
				} else {
					opened = f.useConnection(ctx, addr, next, note)
				}
			}
		})
	}
	running.Wait()
	return outcomes
}

func (f Flood) useConnection(ctx context.Context, addr string, next func() []byte, note func(string)) (opened bool) {
	c, err := dial(addr)
	if err != nil {
		return false
	}
	defer c.Close()
	defer context.AfterFunc(ctx, func() { _ = c.Close() })()
	for sent := 1; err == nil; sent++ {
		_, err = c.Write(next())
		switch f.Manner {
		case InTurn:
			var reply []byte
			if reply, err = c.readReply(); err == nil {
				note(fmt.Sprintf("%.20s", outcomeOf(reply[:min(len(reply), outcomeWithinBytes)])))
			}
		case NeverReads:
			if sent == maxUnanswered {
				<-ctx.Done()
				return true
			}
		case HangsUp:
			// It waits until the server has noticed. Otherwise this would measure only the kernel's handshakes.
			_ = c.Conn.(*net.TCPConn).CloseWrite()
			fallthrough
		case Listens:
			_, _ = io.Copy(io.Discard, c)
			return true
		}
	}
	return true
}

// maxUnanswered is how far a connection sends ahead. With no bound, filling the kernel's buffers would be all that the machine did.
const maxUnanswered = 100

// outcomeWithinBytes spares the load the search of a large reply, whose errors come first.
const outcomeWithinBytes = 1000

func (f Flood) useSocket(ctx context.Context, addr string, number int, next func() []byte) (opened bool) {
	conn, response, err := dialer.DialContext(ctx, "ws://"+addr+"/graphql", http.Header{"Sec-WebSocket-Protocol": {"graphql-transport-ws"}})
	if err != nil {
		return false
	}
	defer response.Body.Close()
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	token := ""
	if f.Token != nil {
		token = f.Token(number)
	}
	answers := make(chan struct{}, maxUnanswered)
	defer close(answers)
	go func() {
		err := conn.WriteJSON(map[string]any{"type": "connection_init", "payload": map[string]string{"Authorization": token}})
		for sent := 0; err == nil && (f.Messages == 0 || sent < f.Messages); sent++ {
			if sent >= maxUnanswered {
				<-answers
			}
			err = conn.WriteMessage(websocket.TextMessage, next())
		}
	}()
	for err == nil {
		var message []byte
		// A query's value is followed by its end, and only that counts as its answer.
		if _, message, err = conn.ReadMessage(); !bytes.Contains(message[:min(len(message), 40)], []byte(`"next"`)) && len(answers) < cap(answers) {
			answers <- struct{}{}
		}
	}
	return true
}

// Post returns a whole request to /graphql, with any more lines for its header.
func Post(token string, body []byte, header ...string) []byte {
	return appendPost(nil, token, body, header...)
}

// Get returns a whole request for a path, with any more lines for its header.
func Get(path string, header ...string) []byte {
	return []byte(strings.Join(append([]string{"GET " + path + " HTTP/1.1", "Host: bench"}, header...), "\r\n") + "\r\n\r\n")
}
