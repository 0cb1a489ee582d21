package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/rate"
	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/identity"
)

func articlePayload(subject *article.Article, err error) (*generated.ArticlePayload, error) {
	refusals, err := userErrors(err)
	return &generated.ArticlePayload{Article: subject, UserErrors: refusals}, err
}

func (m mutation) ArticlePost(ctx context.Context, in article.PostInput, key *string) (*generated.ArticlePayload, error) {
	user, err := m.contributor(ctx)
	if err == nil && in.Poster != nil && user.Has(identity.Admin) {
		in.Poster, err = m.importedPoster(ctx, user, *in.Poster)
	}
	if err != nil {
		return articlePayload(nil, err)
	}
	posts, address := limiterFor(user, m.posts), rate.AddressKey(identity.Address(ctx))
	var guestPosts *rate.Limiter
	if user.Guest {
		// A new guest costs nothing, so their address has a limit too.
		guestPosts = m.guestPosts
	}
	if err := posts.Take(user.ID); err != nil {
		return nil, err
	}
	if err := guestPosts.Take(address); err != nil {
		posts.Refund(user.ID)
		return nil, err
	}
	posted, isNew, err := m.services.Articles.Post(ctx, user, identity.Address(ctx), in, key)
	if !isNew {
		posts.Refund(user.ID)
		guestPosts.Refund(address)
	}
	return articlePayload(posted, err)
}

// importedPoster returns the user for whom an admin posts, unless they were erased.
func (m mutation) importedPoster(ctx context.Context, admin *identity.Caller, named string) (*string, error) {
	poster, err := m.userNamed(ctx, named)
	if err == nil {
		err = m.services.Bans.Check(admin, poster)
	}
	if refusal := fault.AsRefusal(err); refusal != nil {
		err = refusal.At("input", "poster")
	}
	return &poster, err
}

func (m mutation) ArticleVote(ctx context.Context, id string) (*generated.ArticlePayload, error) {
	return articlePayload(guarded2(ctx, m.contributor, m.services.Articles.Vote, id, identity.Address(ctx)))
}

func (m mutation) ArticleUnvote(ctx context.Context, id string) (*generated.ArticlePayload, error) {
	return articlePayload(guarded(ctx, m.contributor, m.services.Articles.Unvote, id))
}

func (m mutation) ArticleUpdate(ctx context.Context, id string, in article.UpdateInput) (*generated.ArticlePayload, error) {
	return articlePayload(guarded2(ctx, m.editor, m.services.Articles.Update, id, in))
}

func (m mutation) ArticleRemove(ctx context.Context, id string, reason *string, showReason bool) (*generated.RemovePayload, error) {
	user, err := m.editor(ctx)
	if err == nil {
		err = m.services.Articles.Remove(ctx, user, id, reason, showReason)
	}
	return removePayload(id, err)
}

func (m mutation) ArticleUnlock(ctx context.Context, id string) (*generated.ArticlePayload, error) {
	return articlePayload(guarded(ctx, m.moderator, m.services.Articles.Unlock, id))
}

func (m mutation) ArticleRestore(ctx context.Context, id string) (*generated.ArticlePayload, error) {
	return articlePayload(guarded(ctx, m.moderator, m.services.Articles.Restore, id))
}

func (m mutation) ArticleSetStatus(ctx context.Context, id string, status article.Status) (*generated.ArticlePayload, error) {
	return articlePayload(guarded2(ctx, m.moderator, m.services.Articles.SetStatus, id, status))
}

func (m mutation) ArticlesPut(ctx context.Context, boardID string, items []*article.ItemInput) (*generated.ArticlesPayload, error) {
	articles, err := guarded2(ctx, m.moderator, m.services.Articles.Put, boardID, items)
	refusals, err := userErrors(err)
	return &generated.ArticlesPayload{Articles: articles, UserErrors: refusals}, err
}
