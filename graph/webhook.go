package graph

import (
	"context"
	_ "embed"
	"encoding/json"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/feature/webhook"
	"github.com/ovation/ovation/internal/identity"
)

//go:embed webhook.graphql
var webhookQuery string

// webhookEvents is the key under which a context has the events that Query.events returns for webhookQuery. No request can set it.
type webhookEvents struct{}

// WebhookRenderer goes through the resolvers, so that a body has the schema's names and hides what they hide.
func (a *API) WebhookRenderer() webhook.Render {
	engine := executor.New(a.Schema())
	engine.SetQueryCache(lru.New[*ast.QueryDocument](1))
	return func(ctx context.Context, events []*event.Row) ([]json.RawMessage, error) {
		ctx = graphql.StartOperationTrace(context.WithValue(ctx, webhookEvents{}, events))
		operation, problems := engine.CreateOperationContext(ctx, &graphql.RawParams{Query: webhookQuery})
		if len(problems) > 0 {
			return nil, problems
		}
		respond, ctx := engine.DispatchOperation(ctx, operation)
		response := respond(ctx)
		if len(response.Errors) > 0 {
			return nil, response.Errors
		}
		var data struct {
			Events struct{ Nodes []json.RawMessage }
		}
		err := json.Unmarshal(response.Data, &data)
		return data.Events.Nodes, err
	}
}

func (q query) Webhook(ctx context.Context) (*webhook.Status, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	return q.services.Webhook.Status(ctx)
}

func (m mutation) WebhookTest(ctx context.Context) (*generated.WebhookPayload, error) {
	if _, err := requireAdmin(ctx); err != nil {
		return nil, err
	}
	failure, err := m.services.Webhook.Test(ctx)
	return m.webhookPayload(ctx, failure, err)
}

func (m mutation) WebhookRetry(ctx context.Context) (*generated.WebhookPayload, error) {
	admin, err := requireAdmin(ctx)
	if err != nil {
		return nil, err
	}
	return m.webhookPayload(ctx, nil, m.services.Webhook.Retry(ctx, admin))
}

func (m mutation) webhookPayload(ctx context.Context, failure *string, err error) (*generated.WebhookPayload, error) {
	payload := &generated.WebhookPayload{Failure: failure}
	if err == nil {
		payload.Webhook, err = m.services.Webhook.Status(ctx)
	}
	payload.UserErrors, err = userErrors(err)
	return payload, err
}
