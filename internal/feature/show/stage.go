package show

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/identity"
)

var (
	errOnlyQuestions = fault.New(fault.Forbidden, "only an admin may present a poll, or clear one from the stage")
	errPollOnStage   = fault.New(fault.Forbidden, "an open poll is on stage, and only an admin may replace it")
)

// Stage is what showPresent is given.
type Stage struct {
	PollID    *string `json:"pollId"`
	ArticleID *string `json:"articleId,omitzero"`
}

// Present puts one of a show's polls or questions before the audience, or nothing. The actor is a moderator or an admin.
func (s *Service) Present(ctx context.Context, actor *identity.Caller, id string, stage Stage) (*Show, error) {
	var replaceable *string
	var err error
	if !actor.Has(identity.Admin) {
		if replaceable, err = s.replaceableByModerator(ctx, id, stage); err != nil {
			return nil, err
		}
	}
	question, err := s.findStaged(ctx, actor, stage)
	if err != nil {
		return nil, err
	}
	action := audit.Action{Actor: actor, Name: "showPresent", TargetID: id, Detail: stage, Moderating: true}
	return s.edit(ctx, action, func(_ *gorm.DB, row *Row, _ clock.Time) error {
		// An admin may have presented a poll since the moderator's check.
		if !actor.Has(identity.Admin) && row.CurrentPollID != nil && !reflect.DeepEqual(row.CurrentPollID, replaceable) {
			return errPollOnStage
		}
		return row.present(stage.PollID, question)
	})
}

// replaceableByModerator returns the poll on stage, if there is one, or an error unless a moderator's question may take its place.
func (s *Service) replaceableByModerator(ctx context.Context, id string, stage Stage) (pollID *string, err error) {
	if stage.PollID != nil {
		return nil, errOnlyQuestions
	}
	show, err := s.Get(ctx, id)
	if show == nil || show.CurrentPollID == nil {
		return nil, err
	}
	switch current, err := s.Current(ctx, show); {
	case err != nil:
		return nil, err
	case current != nil && current.Status() == poll.Open:
		return nil, errPollOnStage
	case stage.ArticleID == nil:
		return nil, errOnlyQuestions
	}
	return show.CurrentPollID, nil
}

// findStaged refuses what cannot go on any show's stage, and returns the question if it is one.
func (s *Service) findStaged(ctx context.Context, actor *identity.Caller, stage Stage) (*article.Article, error) {
	switch {
	case stage.PollID != nil && stage.ArticleID != nil:
		return nil, input.Invalid("articleId", "cannot go with pollId, since one thing is on stage at a time")
	case stage.PollID != nil:
		if found, err := s.polls.Get(ctx, *stage.PollID); found == nil {
			return nil, cmp.Or[error](err, fault.Refuse(fault.NotFound, "there is no such poll").At("pollId"))
		}
	case stage.ArticleID != nil:
		found, err := s.articles.GetAll(ctx, func() *identity.Caller { return actor }, *stage.ArticleID)
		if found[0] == nil {
			return nil, cmp.Or[error](err, fault.Refuse(fault.NotFound, "there is no such article").At("articleId"))
		}
		return found[0], nil
	}
	return nil, nil
}

func (r *Row) present(pollID *string, question *article.Article) error {
	r.CurrentPollID, r.QuestionID = pollID, nil
	switch {
	case !r.presentsItsOwn():
		return input.Invalid("pollId", "is not one of this show's polls; add it to the running order first")
	case pollID != nil:
		if !slices.Contains(r.PresentedPollIDs, *pollID) {
			r.PresentedPollIDs = append(r.PresentedPollIDs, *pollID)
		}
	case question == nil:
		return nil
	case r.BoardID == nil || *r.BoardID != question.BoardID:
		return input.Invalid("articleId", "is not on this show's board")
	case question.Status == article.Pending:
		return input.Invalid("articleId", "is waiting for review; open it first")
	default:
		r.QuestionID = new(question.Key())
	}
	r.Ended = false
	return nil
}

// End closes a show's open polls and clears its stage. The polls come first, so that a show has ended only once all have closed.
func (s *Service) End(ctx context.Context, actor *identity.Caller, id string) (*Show, error) {
	show, err := s.Get(ctx, id)
	if show == nil {
		return nil, cmp.Or[error](err, errNotFound)
	}
	open, err := s.openAmong(ctx, show.PollIDs)
	if err == nil {
		err = s.polls.CloseAll(ctx, actor, open)
	}
	if err != nil {
		return nil, err
	}
	return s.edit(ctx, audit.Action{Actor: actor, Name: "showEnd", TargetID: id}, func(_ *gorm.DB, row *Row, _ clock.Time) error {
		row.CurrentPollID, row.QuestionID, row.Ended = nil, nil, true
		return nil
	})
}
