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
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/vote"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/live"
)

func (q query) Article(ctx context.Context, id string) (*article.Article, error) {
	found, err := q.articlesByID(ctx, id)
	return found[0], err
}

func (r *resolver) articlesByID(ctx context.Context, ids ...string) ([]*article.Article, error) {
	return r.services.Articles.GetAll(ctx, func() *identity.Caller { return r.viewer(ctx) }, ids...)
}

func (q query) Articles(ctx context.Context, boardID string, keys []string, search *string, status *article.Status, order article.Order, group, poster *string,
	postedSince *clock.Time, votedByViewer, removed *bool, first int, after *string, offset *int,
) (*model.ArticleConnection, error) {
	if after != nil && offset != nil {
		return nil, fault.New(fault.BadUserInput, "page with after or with offset, not both")
	}
	filter := article.Filter{Board: boardID, Keys: keys, Search: search, Group: group, PostedSince: postedSince, Removed: removed != nil && *removed}
	if err := q.narrowByCaller(ctx, &filter, poster, votedByViewer != nil && *votedByViewer); err != nil {
		return nil, err
	}
	q.narrowByStatus(ctx, &filter, status)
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

// narrowByCaller adds the parts of a filter that depend on who asks.
func (q query) narrowByCaller(ctx context.Context, filter *article.Filter, poster *string, votedByViewer bool) (err error) {
	if votedByViewer {
		caller, err := identity.RequireVoter(ctx)
		if err != nil {
			return err
		}
		// A guest may ask only where guests vote.
		if on, _ := q.services.Boards.Get(ctx, filter.Board); on != nil && on.WhoVotes != board.Anyone {
			if _, err := identity.RequireUser(ctx); err != nil {
				return err
			}
		}
		filter.VotedBy = new(vote.VoterOf(caller))
	}
	if poster != nil {
		err = q.services.Articles.ByPoster(ctx, filter, q.viewer(ctx), *poster)
	}
	if filter.Removed && err == nil && !isCaller(ctx, filter.Poster) {
		_, err = q.requireModerator(ctx, identity.Observer)
	}
	return err
}

// narrowByStatus keeps the PENDING articles of others from all but moderators and staff.
func (r *resolver) narrowByStatus(ctx context.Context, filter *article.Filter, status *article.Status) {
	if filter.Status = status; status == nil || *status != article.Pending || identity.IsStaff(ctx) {
		return
	}
	if caller := r.viewer(ctx); caller == nil {
		// No poster has this id.
		filter.Own = &journal.Voter{}
	} else if !caller.IsStaffOrModerator() {
		filter.Own = new(vote.VoterOf(caller))
	}
}

func isCaller(ctx context.Context, userID *string) bool {
	user, err := identity.RequireUser(ctx)
	return err == nil && userID != nil && *userID == user.ID
}

func (q query) Groups(ctx context.Context, boardID string, first int) ([]*article.Group, error) {
	return q.services.Articles.Groups(ctx, boardID, first)
}

func (a articleFields) ViewerHasVoted(ctx context.Context, of *article.Article) (bool, error) {
	caller := identity.Identify(ctx)
	if caller == nil {
		return false, nil
	}
	return a.services.Articles.HasVoted(ctx, vote.VoterOf(caller), of)
}

func (a articleFields) ViewerVoteStatus(ctx context.Context, of *article.Article) (*vote.Status, error) {
	caller := identity.Identify(ctx)
	if caller == nil {
		return nil, nil
	}
	return a.services.Articles.VoteStatus(ctx, vote.VoterOf(caller), of)
}

// knowsPoster asks for the caller last, because that ends an execution which watchers share.
func (a articleFields) knowsPoster(ctx context.Context, of *article.Article) bool {
	return identity.IsStaff(ctx) || of.IsKnownTo(a.viewer(ctx))
}

func (a articleFields) Poster(ctx context.Context, of *article.Article) (string, error) {
	if of.IsAnonymous() && !a.knowsPoster(ctx, of) {
		return article.AnonymousPoster, nil
	}
	return of.PublicPoster(), nil
}

func (a articleFields) PosterName(ctx context.Context, of *article.Article) (*string, error) {
	if of.IsAnonymous() && !a.knowsPoster(ctx, of) {
		return nil, nil
	}
	return of.PublicPosterName(), nil
}

func (a articleFields) PosterID(ctx context.Context, of *article.Article) (*string, error) {
	if of.PosterPseudonym == nil && !of.IsAnonymous() || a.knowsPoster(ctx, of) {
		return &of.Poster, nil
	}
	return nil, nil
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
	return live.Once(s.articlesByID(ctx, ids...))
}

func (s subscription) LiveRanking(ctx context.Context, boardID string, order article.Order, group *string, status *article.Status, first int) (<-chan []*article.Article, error) {
	on, err := s.services.Boards.Get(ctx, boardID)
	if err != nil {
		return nil, err
	}
	if on != nil {
		live.Follow(ctx, article.BoardTopic(on.IDRange))
	}
	filter := article.Filter{Board: boardID, Group: group}
	s.narrowByStatus(ctx, &filter, status)
	return live.Once(nodes(s.services.Articles.Rank(ctx, order, filter, page.Request{First: first})))
}
