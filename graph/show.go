package graph

import (
	"context"
	"net/netip"

	"github.com/ovation/ovation/graph/generated"
	"github.com/ovation/ovation/graph/model"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/rate"
	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/feature/show"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/live"
)

func (q query) Show(ctx context.Context, code string) (*show.Show, error) {
	found, err := q.services.Shows.GetByCode(ctx, code)
	if found == nil && err == nil {
		err = q.chargeShowMiss(identity.Bearer(ctx), identity.Address(ctx))
	}
	return found, err
}

// chargeShowMiss comes after the look-up and never before it. A hall shares one address, and one person's wrong
// codes must not shut out the rest. A guest goes by address, as a new guest token costs nothing.
func (r *resolver) chargeShowMiss(caller *identity.Caller, address netip.Addr) error {
	key := "address " + rate.AddressKey(address)
	if caller != nil && !caller.Guest {
		key = "user " + caller.ID
	}
	return limiterFor(caller, r.showMisses).Take(key)
}

func (q query) ShowByID(ctx context.Context, id string) (*show.Show, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	return q.services.Shows.Get(ctx, id)
}

func (q query) Shows(ctx context.Context, first int, after *string) (*model.ShowConnection, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	return q.services.Shows.List(ctx, page.Request{First: first, After: after})
}

func (s showFields) Current(ctx context.Context, of *show.Show) (*poll.Poll, error) {
	return s.services.Shows.Current(ctx, of)
}

func (s showFields) Polls(ctx context.Context, of *show.Show) ([]*poll.Poll, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	for _, id := range of.PollIDs {
		live.Follow(ctx, poll.Topic(id))
	}
	return s.services.Polls.GetAll(ctx, of.PollIDs)
}

func (s showFields) OpenPolls(ctx context.Context, of *show.Show) ([]*poll.Poll, error) {
	for _, id := range of.PresentedPollIDs {
		live.Follow(ctx, poll.Topic(id))
	}
	return s.services.Shows.OpenPolls(ctx, of)
}

func (s showFields) Board(ctx context.Context, of *show.Show) (*board.Board, error) {
	return s.services.Shows.Board(ctx, of)
}

func (s showFields) Question(ctx context.Context, of *show.Show) (*article.Article, error) {
	if of.QuestionID != nil {
		live.Follow(ctx, article.Topic(*of.QuestionID))
	}
	return s.services.Shows.Question(ctx, of)
}

func (s showFields) ParticipantCount(ctx context.Context, of *show.Show) (*int, error) {
	if err := identity.RequireStaff(ctx); err != nil {
		return nil, err
	}
	count, err := s.services.Shows.ParticipantCount(ctx, of)
	return &count, err
}

func showPayload(subject *show.Show, err error) (*generated.ShowPayload, error) {
	refusals, err := userErrors(err)
	return &generated.ShowPayload{Show: subject, UserErrors: refusals}, err
}

func (m mutation) ShowCreate(ctx context.Context, in show.CreateInput, key *string) (*generated.ShowPayload, error) {
	return showPayload(guarded2(ctx, requireAdmin, m.services.Shows.Add, in, key))
}

func (m mutation) ShowUpdate(ctx context.Context, id string, in show.UpdateInput) (*generated.ShowPayload, error) {
	return showPayload(guarded2(ctx, requireAdmin, m.services.Shows.Update, id, in))
}

func (m mutation) ShowPresent(ctx context.Context, id string, pollID, articleID *string) (*generated.ShowPayload, error) {
	moderator, err := m.requireModerator(ctx)
	if err != nil {
		return nil, err
	}
	return showPayload(m.services.Shows.Present(ctx, moderator, id, show.Stage{PollID: pollID, ArticleID: articleID}))
}

func (m mutation) ShowEnd(ctx context.Context, id string) (*generated.ShowPayload, error) {
	return showPayload(guarded(ctx, requireAdmin, m.services.Shows.End, id))
}

func (m mutation) ShowCopy(ctx context.Context, id string, takeCode bool, key string) (*generated.ShowPayload, error) {
	admin, err := requireAdmin(ctx)
	if err != nil {
		return nil, err
	}
	return showPayload(m.services.Shows.Copy(ctx, admin, id, takeCode, key))
}

func (m mutation) ShowRemove(ctx context.Context, id string) (*generated.RemovePayload, error) {
	return removeAsAdmin(ctx, m.services.Shows.Remove, id)
}

func (s subscription) LiveShow(ctx context.Context, code string) (<-chan *show.Show, error) {
	live.Follow(ctx, show.Topic(code))
	watched, err := s.services.Shows.GetByCode(ctx, code)
	switch {
	case err != nil:
	case watched == nil:
		if caller, address, opening := live.Opener(ctx); opening {
			err = s.chargeShowMiss(caller, address)
		}
	case watched.CurrentPollID != nil:
		// A draft is followed too, so that the audience has it as soon as it opens.
		live.Follow(ctx, poll.Topic(*watched.CurrentPollID))
		var current *poll.Poll
		current, err = s.services.Shows.Current(ctx, watched)
		s.gateResults(ctx, current)
	}
	return live.Once(watched, err)
}
