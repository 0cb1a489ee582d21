// Package graph connects the schema to the features. It checks who is calling, and leaves the rules to them.
package graph

import (
	"context"
	"time"

	"github.com/99designs/gqlgen/graphql"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/rate"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/feature/ban"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/coupon"
	"github.com/ovation/ovation/internal/feature/erasure"
	"github.com/ovation/ovation/internal/feature/pass"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/feature/roll"
	"github.com/ovation/ovation/internal/feature/show"
	"github.com/ovation/ovation/internal/feature/site"
	"github.com/ovation/ovation/internal/feature/webhook"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

const (
	postsAnHour = 30
	// A hall shares one address, and all of it may have a question.
	guestPostsAnHour  = 2000
	codeMissesAMinute = 10
	// A hall shares one address, so its typing mistakes add up.
	showMissesAMinute = 60
	passMissesAMinute = 600
	// An address regains all its guests' sign-ins in this time, however many it may have at once.
	guestsRegainedIn = 1000 * time.Second
)

// services is what the resolvers call.
type services struct {
	Boards    *board.Service
	Articles  *article.Service
	Polls     *poll.Service
	Rolls     *roll.Service
	Shows     *show.Service
	Site      *site.Service
	Webhook   *webhook.Service
	Coupons   *coupon.Service
	Bans      *ban.Service
	Passes    *pass.Service
	Erasures  *erasure.Service
	Authority *identity.Authority
	SQL       *store.SQL
}

// API is one server's resolvers.
type API struct {
	*resolver
	ballotLists     *lru.Cache[string, []byte]
	ballotListReads coalesce.Group[*poll.Poll, []byte]
}

// New returns the API over a host's services. One address may sign in guestsAtOnce guests.
func New(host *feature.Host, authority *identity.Authority, guestsAtOnce int) *API {
	ballotLists, _ := lru.New[string, []byte](cachedBallotLists)
	return &API{ballotLists: ballotLists, resolver: &resolver{
		services: services{
			Articles: feature.Find[*article.Service](host), Polls: feature.Find[*poll.Service](host), Shows: feature.Find[*show.Service](host),
			Coupons: feature.Find[*coupon.Service](host), Bans: feature.Find[*ban.Service](host), Erasures: feature.Find[*erasure.Service](host),
			Boards: feature.Find[*board.Service](host), Passes: feature.Find[*pass.Service](host), Rolls: feature.Find[*roll.Service](host),
			Site: feature.Find[*site.Service](host), Webhook: feature.Find[*webhook.Service](host), Authority: authority, SQL: host.SQL,
		},
		signInURL:    host.SignInURL,
		posts:        rate.New(postsAnHour, time.Hour/postsAnHour),
		guestPosts:   rate.New(guestPostsAnHour, time.Hour/guestPostsAnHour),
		codeMisses:   rate.New(codeMissesAMinute, time.Minute/codeMissesAMinute),
		showMisses:   rate.New(showMissesAMinute, time.Minute/showMissesAMinute),
		passMisses:   rate.New(passMissesAMinute, time.Minute/passMissesAMinute),
		guestSignIns: rate.New(guestsAtOnce, guestsRegainedIn/time.Duration(guestsAtOnce)),
	}}
}

// Schema returns the API ready to execute.
func (a *API) Schema() graphql.ExecutableSchema {
	return generated.NewExecutableSchema(generated.Config{Resolvers: a.resolver})
}

type resolver struct {
	services                           services
	signInURL                          string
	posts, guestPosts, guestSignIns    *rate.Limiter
	codeMisses, showMisses, passMisses *rate.Limiter
}

// Each of these has the fields of one type of the schema.
type (
	query            struct{ *resolver }
	mutation         struct{ *resolver }
	subscription     struct{ *resolver }
	articleFields    struct{ *resolver }
	pollFields       struct{ *resolver }
	rollFields       struct{ *resolver }
	showFields       struct{ *resolver }
	couponFields     struct{ *resolver }
	redemptionFields struct{ *resolver }
	claimFields      struct{ *resolver }
	viewerFields     struct{ *resolver }
)

func (r *resolver) Query() generated.QueryResolver               { return query{r} }
func (r *resolver) Mutation() generated.MutationResolver         { return mutation{r} }
func (r *resolver) Subscription() generated.SubscriptionResolver { return subscription{r} }
func (r *resolver) Article() generated.ArticleResolver           { return articleFields{r} }
func (r *resolver) Poll() generated.PollResolver                 { return pollFields{r} }
func (r *resolver) Roll() generated.RollResolver                 { return rollFields{r} }
func (r *resolver) Show() generated.ShowResolver                 { return showFields{r} }
func (r *resolver) Coupon() generated.CouponResolver             { return couponFields{r} }
func (r *resolver) Redemption() generated.RedemptionResolver     { return redemptionFields{r} }
func (r *resolver) Claim() generated.ClaimResolver               { return claimFields{r} }
func (r *resolver) Viewer() generated.ViewerResolver             { return viewerFields{r} }

// userErrors turns a refusal into a payload's data, and leaves any other error to fail the request.
func userErrors(err error) ([]*fault.Refusal, error) {
	if refusal := fault.AsRefusal(err); refusal != nil {
		return []*fault.Refusal{refusal}, nil
	}
	return nil, err
}

func removeAsAdmin(ctx context.Context, remove func(context.Context, *identity.Caller, string) error, id string) (*generated.RemovePayload, error) {
	admin, err := requireAdmin(ctx)
	if err != nil {
		return nil, err
	}
	return removePayload(id, remove(ctx, admin, id))
}

func removePayload(id string, err error) (*generated.RemovePayload, error) {
	if err != nil {
		refusals, err := userErrors(err)
		return &generated.RemovePayload{UserErrors: refusals}, err
	}
	return &generated.RemovePayload{RemovedID: &id}, nil
}

// nodes is for a field that is a plain list, not a connection.
func nodes[T any](connection *page.Connection[T], err error) ([]T, error) {
	if err != nil {
		return nil, err
	}
	return connection.Nodes, nil
}
