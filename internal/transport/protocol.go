package transport

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/ovation/ovation/internal/base/fault"
)

// The close codes of graphql-transport-ws, which the older subprotocol gets too.
const (
	closeBadRequest     = 4400
	closeUnauthorized   = 4401
	closeForbidden      = 4403
	closeBadSubprotocol = 4406
	closeInitTimeout    = 4408
	closeDuplicateID    = 4409
	closeTooManyInits   = 4429

	maxIDBytes = 255
)

// protocol holds the names in which the two subprotocols differ.
type protocol struct{ name, subscribe, stop, next string }

var (
	currentProtocol = &protocol{name: "graphql-transport-ws", subscribe: "subscribe", stop: "complete", next: "next"}
	legacyProtocol  = &protocol{name: "graphql-ws", subscribe: "start", stop: "stop", next: "data"}
)

// message is what a client sends.
type message struct {
	Type    string          `json:"type"`
	ID      string          `json:"id"`
	Payload json.RawMessage `json:"payload"`
}

func (c *socket) handle(held *admission, text []byte) {
	var m message
	if err := decodeJSON("the message", text, &m); err != nil {
		c.closeNow(closeBadRequest, err.Error())
		return
	}
	legacy := c.protocol == legacyProtocol
	hasID := m.ID != "" && len(m.ID) <= maxIDBytes
	switch {
	case m.Type == "connection_init":
		c.initialize(m.Payload)
	case m.Type == c.protocol.subscribe && hasID:
		c.subscribe(held, m.ID, m.Payload)
	case m.Type == c.protocol.stop && hasID:
		c.unsubscribe(m.ID)
	case m.Type == c.protocol.subscribe, m.Type == c.protocol.stop:
		c.closeNow(closeBadRequest, `the message needs an "id" of 1 to 255 bytes`)
	case m.Type == "ping" && !legacy:
		c.mu.Lock()
		defer c.mu.Unlock()
		c.send(websocket.TextMessage, []byte(`{"type":"pong"}`))
	case m.Type == "pong" && !legacy:
	case m.Type == "connection_terminate" && legacy:
		c.closeNow(websocket.CloseNormalClosure, "")
	default:
		c.closeNow(closeBadRequest, c.protocol.name+` has no such "type" of message from a client: `+m.Type)
	}
}

func (c *socket) initialize(payload json.RawMessage) {
	if c.acknowledged {
		c.closeNow(closeTooManyInits, "Too many initialisation requests")
		return
	}
	var values map[string]any
	if payload != nil {
		if err := decodeJSON("the payload", payload, &values); err != nil {
			c.closeNow(closeBadRequest, err.Error())
			return
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), c.server.Limits.InitTimeout)
	defer cancel()
	caller, err := c.server.bearerOf(ctx, authorizationIn(values, c.authorization))

	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil {
		c.refuseInit(err)
		return
	}
	c.who.caller, c.acknowledged, c.authorization = caller, true, ""
	c.stopFollowing = caller.AfterRevoked(func() { c.closeNow(closeForbidden, "Forbidden: the token has been revoked") })
	c.send(websocket.TextMessage, []byte(`{"type":"connection_ack"}`))
	c.keepAlive()
}

// refuseInit needs c.mu.
func (c *socket) refuseInit(err error) {
	shown := c.server.failed(err).Errors[0]
	if c.protocol == legacyProtocol {
		c.send(websocket.TextMessage, slices.Concat([]byte(`{"type":"connection_error","payload":`), mustJSON(shown), []byte("}")))
	}
	if fault.CodeOf(err) == fault.Unavailable {
		c.close(websocket.CloseTryAgainLater, shown.Message)
	} else {
		c.close(closeForbidden, "Forbidden: "+shown.Message)
	}
}

// authorizationIn looks in any letter case, and under "headers", where several clients put it.
// A token that went unnoticed would make its user anonymous.
func authorizationIn(values map[string]any, otherwise string) string {
	for key, value := range values {
		if strings.EqualFold(key, "Authorization") && value != nil {
			if text, ok := value.(string); ok {
				return text
			}
			return string(mustJSON(value))
		}
	}
	if headers, ok := values["headers"].(map[string]any); ok {
		return authorizationIn(headers, otherwise)
	}
	return otherwise
}
