package main

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/centrifugal/centrifuge"
)

const channel = "poll"

// centrifugeHandler is the peer for watchers: the Centrifuge library, set up to use little memory, sending
// every socket whatever is posted. It has no store to read and no query to run.
func centrifugeHandler() http.Handler {
	node := must(centrifuge.New(centrifuge.Config{}))
	node.OnConnecting(func(context.Context, centrifuge.ConnectEvent) (centrifuge.ConnectReply, error) {
		return centrifuge.ConnectReply{Credentials: &centrifuge.Credentials{}, Subscriptions: map[string]centrifuge.SubscribeOptions{channel: {}}}, nil
	})
	node.OnConnect(func(*centrifuge.Client) {})
	must(node, node.Run())
	mux := http.NewServeMux()
	mux.Handle("GET /", centrifuge.NewWebsocketHandler(node, centrifuge.WebsocketConfig{ReadBufferSize: 256, UseWriteBufferPool: true, ProcessCommandsOffReadLoop: true}))
	mux.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		must(node.Publish(channel, must(io.ReadAll(r.Body))))
		fmt.Fprint(w, `{"data":{}}`)
	})
	return mux
}
