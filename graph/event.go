package graph

import (
	"context"
	"slices"

	"github.com/ovation/ovation/graph/model"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/event"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/identity"
)

func (q query) Events(ctx context.Context, after *string, types []event.Type, first int) (*model.EventConnection, error) {
	if given, forWebhook := ctx.Value(webhookEvents{}).([]*event.Row); forWebhook {
		return q.withRecords(ctx, given)
	}
	if _, err := identity.RequireUser(ctx, identity.Checkout, identity.Observer); err != nil {
		return nil, err
	}
	if !identity.IsStaff(ctx) {
		if types == nil {
			types = event.ShopTypes
		} else if slices.ContainsFunc(types, func(asked event.Type) bool { return !slices.Contains(event.ShopTypes, asked) }) {
			return nil, fault.New(fault.Forbidden, "checkout reads only the events of coupons, claims and redemptions")
		}
	}
	found, err := event.List(ctx, q.services.SQL, types, page.Request{First: first, After: after})
	if err != nil {
		return nil, err
	}
	events, err := q.withRecords(ctx, found.Events)
	if err != nil {
		return nil, err
	}
	if events.PageInfo = (&page.Info{HasNextPage: found.HasMore, HasPreviousPage: after != nil, EndCursor: &found.Next}); len(found.Events) > 0 {
		events.PageInfo.StartCursor = new(found.Events[0].ID())
	}
	return events, nil
}

// withRecords reads what a page of events points to, as far as the caller may see it.
func (r *resolver) withRecords(ctx context.Context, rows []*event.Row) (*model.EventConnection, error) {
	var articleIDs, pollIDs []string
	for _, row := range rows {
		if row.ArticleID != nil {
			articleIDs = append(articleIDs, *row.ArticleID)
		} else if row.PollID != nil {
			pollIDs = append(pollIDs, *row.PollID)
		}
	}
	subjects, err := r.services.Coupons.Subjects(ctx, rows)
	if err != nil {
		return nil, err
	}
	polls, err := r.services.Polls.GetAll(ctx, pollIDs)
	if err != nil {
		return nil, err
	}
	articles, err := r.articlesByID(ctx, articleIDs...)
	if err != nil {
		return nil, err
	}
	events := make([]*model.Event, len(rows))
	for i, row := range rows {
		if events[i] = (&model.Event{Row: row, Subject: subjects[i]}); row.ArticleID != nil {
			events[i].Article, articles = articles[0], articles[1:]
		} else if at := slices.IndexFunc(polls, func(found *poll.Poll) bool { return row.PollID != nil && found.ID == *row.PollID }); at >= 0 {
			events[i].Poll = polls[at]
		}
	}
	return &model.EventConnection{Nodes: events}, nil
}
