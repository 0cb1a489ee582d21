package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/ovation/ovation/graph/model"
	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/live"
)

func (q query) Article(ctx context.Context, id string) (*article.Article, error) {
	return q.services.Articles.Get(ctx, id)
}

func (q query) Articles(ctx context.Context, order article.Order, group, poster *string, postedSince *clock.Time, votedByViewer, removed *bool, first int, after *string, offset *int) (*model.ArticleConnection, error) {
	if after != nil && offset != nil {
		return nil, fault.New(fault.BadUserInput, "page with after or with offset, not both")
	}
	filter, err := q.articleFilter(ctx, poster, votedByViewer != nil && *votedByViewer, removed != nil && *removed)
	if err != nil {
		return nil, err
	}
	filter.Group, filter.PostedSince = group, postedSince
	request := page.Request{First: first, After: after}
	input.Set(&request.Offset, offset)
	ranked, err := q.services.Articles.Rank(ctx, order, filter, request)
	if err == nil && len(ranked.Nodes) > 0 && graphql.AnyFieldRequested(ctx, "nodes.viewerHasVoted", "edges.node.viewerHasVoted",
		"nodes.viewerVoteStatus", "edges.node.viewerVoteStatus") {
		// Asked here, one goroutine waits for the whole page's answer, and not one for each article.
		_, err = articleFields(q).ViewerHasVoted(ctx, ranked.Nodes[0])
	}
	return ranked, err
}

// articleFilter has the parts of a filter that depend on who asks.
func (q query) articleFilter(ctx context.Context, poster *string, votedByViewer, removed bool) (filter article.Filter, err error) {
	if votedByViewer {
		user, err := identity.RequireUser(ctx)
		if err != nil {
			return filter, err
		}
		filter.VotedBy = &user.ID
	}
	if poster != nil {
		filter.Poster = new(string)
		*filter.Poster, err = q.services.Articles.FindPoster(ctx, q.viewer(ctx), *poster)
	}
	if filter.Removed = removed; removed && err == nil && !isCaller(ctx, filter.Poster) {
		_, err = q.requireModerator(ctx, identity.Observer)
	}
	return filter, err
}

func isCaller(ctx context.Context, userID *string) bool {
	user, err := identity.RequireUser(ctx)
	return err == nil && userID != nil && *userID == user.ID
}

func (q query) Groups(ctx context.Context, first int) ([]*article.Group, error) {
	return q.services.Articles.Groups(ctx, first)
}

func (a articleFields) ViewerHasVoted(ctx context.Context, of *article.Article) (bool, error) {
	caller := identity.Identify(ctx)
	if caller == nil || caller.Guest {
		return false, nil
	}
	return a.services.Articles.HasVoted(ctx, caller.ID, of)
}

func (a articleFields) ViewerVoteStatus(ctx context.Context, of *article.Article) (*vote.Status, error) {
	caller := identity.Identify(ctx)
	if caller == nil || caller.Guest {
		return nil, nil
	}
	return a.services.Articles.VoteStatus(ctx, caller.ID, of)
}

func (a articleFields) PosterID(ctx context.Context, of *article.Article) (*string, error) {
	// The caller is asked for last, because that ends an execution which watchers share.
	if of.PosterPseudonym == nil || identity.IsStaff(ctx) || article.MayKnowPoster(a.viewer(ctx), of.Poster) {
		return &of.Poster, nil
	}
	return nil, nil
}

func (articleFields) RemovedBy(_ context.Context, of *article.Article) (*model.Remover, error) {
	return of.RemovedBy, nil
}

func (a articleFields) RemovalReason(ctx context.Context, of *article.Article) (*string, error) {
	switch {
	case of.RemovalReason == nil || identity.IsStaff(ctx):
		return of.RemovalReason, nil
	case !of.RemovalReasonShown && !a.viewer(ctx).IsStaffOrModerator():
		return nil, nil
	}
	return new(vote.HideAddresses(*of.RemovalReason)), nil
}

func (s subscription) LiveArticles(ctx context.Context, ids []string) (<-chan []*article.Article, error) {
	if len(ids) > page.MaxFirst {
		return nil, fault.New(fault.LimitExceeded, "ids has %d articles; the limit is %d", len(ids), page.MaxFirst)
	}
	for _, id := range ids {
		live.Follow(ctx, article.Topic(id))
	}
	return live.Once(s.services.Articles.GetAll(ctx, ids))
}

func (s subscription) LiveRanking(ctx context.Context, order article.Order, group *string, first int) (<-chan []*article.Article, error) {
	live.Follow(ctx, article.AllTopic)
	return live.Once(nodes(s.services.Articles.Rank(ctx, order, article.Filter{Group: group}, page.Request{First: first})))
}
