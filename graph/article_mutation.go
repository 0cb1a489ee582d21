package graph

import (
	"context"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/identity"
)

func articlePayload(subject *article.Article, err error) (*generated.ArticlePayload, error) {
	refusals, err := userErrors(err)
	return &generated.ArticlePayload{Article: subject, UserErrors: refusals}, err
}

func (m mutation) ArticlePost(ctx context.Context, in article.PostInput) (*generated.ArticlePayload, error) {
	user, err := m.contributor(identity.RequireUser(ctx))
	if err == nil && in.Poster != nil && user.Has(identity.Admin) {
		in.Poster, err = m.importedPoster(ctx, user, *in.Poster)
	}
	if err != nil {
		return articlePayload(nil, err)
	}
	posts := allowanceOf(m.posts, user, user.ID)
	if err := posts.spend(); err != nil {
		return nil, err
	}
	posted, err := m.services.Articles.Post(ctx, user, identity.Address(ctx), in)
	if err != nil {
		posts.refund()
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
	user, err := m.contributor(identity.RequireUser(ctx))
	if err != nil {
		return articlePayload(nil, err)
	}
	return articlePayload(m.services.Articles.Vote(ctx, id, user.ID, identity.Address(ctx)))
}

func (m mutation) ArticleUnvote(ctx context.Context, id string) (*generated.ArticlePayload, error) {
	user, err := m.contributor(identity.RequireUser(ctx))
	if err != nil {
		return articlePayload(nil, err)
	}
	return articlePayload(m.services.Articles.Unvote(ctx, id, user.ID))
}

func (m mutation) ArticleUpdate(ctx context.Context, id string, in article.UpdateInput) (*generated.ArticlePayload, error) {
	user, err := m.editor(identity.RequireUser(ctx))
	if err != nil {
		return articlePayload(nil, err)
	}
	return articlePayload(m.services.Articles.Update(ctx, user, id, in))
}

func (m mutation) ArticleRemove(ctx context.Context, id string, reason *string, showReason bool) (*generated.RemovePayload, error) {
	user, err := m.editor(identity.RequireUser(ctx))
	if err == nil {
		err = m.services.Articles.Remove(ctx, user, id, reason, showReason)
	}
	return removePayload(id, err)
}

func (m mutation) ArticleUnlock(ctx context.Context, id string) (*generated.ArticlePayload, error) {
	moderator, err := m.participant(m.requireModerator(ctx))
	if err != nil {
		return articlePayload(nil, err)
	}
	return articlePayload(m.services.Articles.Unlock(ctx, moderator, id))
}

func (m mutation) ArticleRestore(ctx context.Context, id string) (*generated.ArticlePayload, error) {
	moderator, err := m.participant(m.requireModerator(ctx))
	if err != nil {
		return articlePayload(nil, err)
	}
	return articlePayload(m.services.Articles.Restore(ctx, moderator, id))
}
