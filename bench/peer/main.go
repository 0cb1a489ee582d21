// Peer is what Ovation is measured beside. Its argument is plain, batched or noop, for stock gqlgen with that design behind it, or centrifuge.
// It reads Ovation's settings from the environment.
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"

	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/golang-jwt/jwt/v5"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ovation/ovation/bench/peer/generated"
)

//go:generate go tool gqlgen generate

const (
	cachedDocuments = 1000
	// heapFloorBytes has the collector run as seldom as Ovation's does.
	heapFloorBytes = 32 << 20
)

func main() {
	mux := http.NewServeMux()
	if design := os.Args[1]; design == "centrifuge" {
		mux.Handle("/graphql", centrifugeHandler())
	} else {
		defer runtime.KeepAlive(make([]byte, heapFloorBytes))
		mux.Handle("/graphql", authenticate([]byte(os.Getenv("OVATION_JWT_SECRET")), gqlgenHandler(design)))
	}
	mux.HandleFunc("/readyz", func(http.ResponseWriter, *http.Request) {})
	listener := must(net.Listen("tcp", os.Getenv("OVATION_ADDR")))
	fmt.Printf("The peer is serving at http://%s\n", listener.Addr())
	log.Print(http.Serve(listener, mux))
}

func gqlgenHandler(design string) http.Handler {
	store := openPlain()
	resolvers := root{mutations: store, queries: store}
	switch design {
	case "noop":
		resolvers.mutations = noStore{store}
	case "batched":
		resolvers.mutations = newBatched(store)
	}
	api := handler.New(generated.NewExecutableSchema(generated.Config{Resolvers: resolvers}))
	api.AddTransport(transport.POST{})
	api.SetQueryCache(lru.New[*ast.QueryDocument](cachedDocuments))
	return api
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

type root struct {
	mutations generated.MutationResolver
	queries   generated.QueryResolver
}

func (r root) Mutation() generated.MutationResolver { return r.mutations }
func (r root) Query() generated.QueryResolver       { return r.queries }

type callerKey struct{}

type caller struct{ id, address string }

func callerOf(ctx context.Context) caller { return ctx.Value(callerKey{}).(caller) }

func authenticate(secret []byte, next http.Handler) http.Handler {
	parser := jwt.NewParser(jwt.WithValidMethods([]string{"HS256"}), jwt.WithExpirationRequired())
	key := func(*jwt.Token) (any, error) { return secret, nil }
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var claims jwt.RegisteredClaims
		if _, err := parser.ParseWithClaims(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), &claims, key); err != nil {
			http.Error(w, "bad token", http.StatusUnauthorized)
			return
		}
		address, _, _ := net.SplitHostPort(r.RemoteAddr)
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, caller{id: claims.Subject, address: address})))
	})
}

// noStore shows, with a ballot, what HTTP, the token and gqlgen cost by themselves.
type noStore struct{ generated.MutationResolver }

func (noStore) PollVote(ctx context.Context, _ string, _ []string) (*generated.BallotPayload, error) {
	return &generated.BallotPayload{Ballot: &generated.Ballot{ID: callerOf(ctx).id}}, nil
}
