package kit

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ovation/ovation/internal/identity"
)

const maxIdleConnections = 256

// Vars are an operation's variables.
type Vars = map[string]any

// Endpoint is a server as its clients see it.
type Endpoint struct {
	// Base is the server's URL, with no path.
	Base string
	HTTP *http.Client

	t         testing.TB
	authority *identity.Authority
}

func newEndpoint(t testing.TB, base string, authority *identity.Authority) *Endpoint {
	client := &http.Client{Timeout: Timeout, Transport: &http.Transport{MaxIdleConnsPerHost: maxIdleConnections}}
	t.Cleanup(client.CloseIdleConnections)
	return &Endpoint{Base: base, HTTP: client, t: t, authority: authority}
}

// Client is one caller. It reports failures with Errorf, so any goroutine may use it.
type Client struct {
	// ID and Token are empty for an anonymous caller.
	ID, Token string
	// Header goes with every request and websocket handshake.
	Header http.Header

	endpoint *Endpoint
}

// Anonymous returns a client with no token.
func (e *Endpoint) Anonymous() *Client { return e.WithToken("") }

// WithToken returns a client that sends token.
func (e *Endpoint) WithToken(token string) *Client {
	return &Client{Token: token, Header: http.Header{}, endpoint: e}
}

// As returns a signed-in user.
func (e *Endpoint) As(user string, roles ...identity.Role) *Client {
	return e.AsCaller(identity.Caller{ID: user, Roles: roles})
}

// Admin returns the user "admin", who has that role.
func (e *Endpoint) Admin() *Client { return e.As("admin", identity.Admin) }

// Guest returns a new guest, without calling guestSignIn.
func (e *Endpoint) Guest() *Client {
	return e.AsCaller(identity.Caller{ID: "guest-" + rand.Text(), Guest: true})
}

// AsCaller returns any caller. Its token lasts an hour unless ExpiresAt is set.
func (e *Endpoint) AsCaller(caller identity.Caller) *Client {
	if caller.ExpiresAt.IsZero() {
		caller.ExpiresAt = time.Now().Add(time.Hour)
	}
	token, err := e.authority.Issue(caller)
	assert.NoError(e.t, err)
	client := e.WithToken(token)
	client.ID = caller.ID
	return client
}

// Fetch makes a GET request for a path.
func (e *Endpoint) Fetch(path string) *Reply { return e.send(http.MethodGet, path, http.Header{}, nil) }

func (e *Endpoint) send(method, path string, header http.Header, body []byte) *Reply {
	request, err := http.NewRequest(method, e.Base+path, bytes.NewReader(body))
	if err != nil {
		return &Reply{Err: err}
	}
	request.Header = header
	response, err := e.HTTP.Do(request)
	if err != nil {
		return &Reply{Err: err}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return &Reply{Status: response.StatusCode, Header: response.Header, Body: string(text), Err: err}
}

// From returns the same caller behind a proxy. The server believes it if it trusts 127.0.0.1.
func (c *Client) From(address string) *Client {
	moved := *c
	moved.Header = c.Header.Clone()
	moved.Header.Set("X-Forwarded-For", address)
	return &moved
}

// Try posts an operation. If no reply comes, the Reply's Err says why.
func (c *Client) Try(query string, vars ...Vars) *Reply {
	body, err := json.Marshal(operation(query, vars))
	if err != nil {
		return &Reply{Err: err}
	}
	header := c.Header.Clone()
	header.Set("Content-Type", "application/json")
	if c.Token != "" {
		header.Set("Authorization", "Bearer "+c.Token)
	}
	return c.endpoint.send(http.MethodPost, "/graphql", header, body)
}

// Do posts an operation, and fails the test if no reply comes.
func (c *Client) Do(query string, vars ...Vars) *Reply {
	c.endpoint.t.Helper()
	reply := c.Try(query, vars...)
	assert.NoError(c.endpoint.t, reply.Err)
	return reply
}

// Must posts an operation, and fails the test on any error or refusal.
func (c *Client) Must(query string, vars ...Vars) *Reply {
	c.endpoint.t.Helper()
	reply := c.Try(query, vars...)
	assert.Equal(c.endpoint.t, OK, reply.Outcome(), "%s\n%s", query, reply)
	return reply
}

// Begin posts an operation and does not wait. Its result waits for the reply.
func (c *Client) Begin(query string, vars ...Vars) func() *Reply {
	reply := make(chan *Reply, 1)
	go func() { reply <- c.Try(query, vars...) }()
	return func() *Reply { return <-reply }
}

// Retry repeats an operation while its outcome is unknown, as a client should.
func (c *Client) Retry(query string, vars ...Vars) (reply *Reply) {
	c.endpoint.t.Helper()
	Eventually(c.endpoint.t, "the outcome is known", func() bool {
		reply = c.Do(query, vars...)
		return reply.Outcome() != Unavailable
	})
	return reply
}

func operation(query string, vars []Vars) map[string]any {
	merged := Vars{}
	for _, some := range vars {
		maps.Copy(merged, some)
	}
	return map[string]any{"query": query, "variables": merged}
}
