// Package show has the rules of shows: runs of polls, and a board of questions, behind one code.
//
// A show takes no commands and changes a few times an evening, so it lives in SQL alone and has no partition.
package show

import (
	"context"
	"slices"

	"github.com/ovation/ovation/internal/base/clock"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/article"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/feature/poll"
	"github.com/ovation/ovation/internal/identity"
)

type Row struct {
	ID string
	feature.Creation
	Code, Title string
	// PollIDs is the running order. A poll that is removed stays in it, and is left out by whatever reads it.
	PollIDs []string `gorm:"column:poll_ids;serializer:json"`
	// PresentedPollIDs has each poll of the running order that has been on stage.
	PresentedPollIDs []string `gorm:"column:presented_poll_ids;serializer:json"`
	BoardID          *string
	// At most one of these two is set, for what is on stage.
	CurrentPollID, QuestionID *string
	Ended                     bool
	RemovedAt                 *clock.Time
}

func (Row) TableName() string { return "shows" }

// Show is a show in one reply.
type Show struct {
	*Row
	current *page.Siblings[*poll.Poll]
}

// together returns a function that makes shows whose current polls are read once, in one read.
func together() func(*Row) *Show {
	var current page.Siblings[*poll.Poll]
	return func(row *Row) *Show {
		if row == nil {
			return nil
		}
		if row.CurrentPollID != nil {
			current.Add(*row.CurrentPollID)
		}
		return &Show{Row: row, current: &current}
	}
}

func showOf(row *Row) *Show { return together()(row) }

// Current returns the poll that is being presented, or nil if there is none that the caller may see.
// A second call gives the same poll with the same counts.
func (s *Service) Current(ctx context.Context, show *Show) (*poll.Poll, error) {
	if show.CurrentPollID == nil {
		return nil, nil
	}
	return show.current.Get(*show.CurrentPollID, func(ids []string) (map[string]*poll.Poll, error) { return s.pollsByID(ctx, ids) })
}

// OpenPolls returns the polls that have been on stage and are open.
func (s *Service) OpenPolls(ctx context.Context, show *Show) ([]*poll.Poll, error) {
	return s.openAmong(ctx, slices.DeleteFunc(slices.Clone(show.PollIDs), func(id string) bool { return !slices.Contains(show.PresentedPollIDs, id) }))
}

func (s *Service) openAmong(ctx context.Context, ids []string) ([]*poll.Poll, error) {
	polls, err := s.polls.GetAll(ctx, ids)
	return slices.DeleteFunc(polls, func(found *poll.Poll) bool { return found.Status() != poll.Open }), err
}

// Board returns the board of a show's questions, or nil if it has none or that has been removed.
func (s *Service) Board(ctx context.Context, show *Show) (*board.Board, error) {
	if show.BoardID == nil {
		return nil, nil
	}
	return s.boards.Get(ctx, *show.BoardID)
}

// Question returns the question on stage, or nil. It reads as the public does, so that no big screen shows one that is PENDING again.
func (s *Service) Question(ctx context.Context, show *Show) (*article.Article, error) {
	if show.QuestionID == nil {
		return nil, nil
	}
	found, err := s.articles.GetAll(ctx, func() *identity.Caller { return nil }, *show.QuestionID)
	return found[0], err
}

func (s *Service) pollsByID(ctx context.Context, ids []string) (map[string]*poll.Poll, error) {
	polls, err := s.polls.GetAll(ctx, ids)
	byID := make(map[string]*poll.Poll, len(polls))
	for _, found := range polls {
		byID[found.ID] = found
	}
	return byID, err
}

// Topic names a show in a hint. It goes by the code, so that those who watch a code hear when a show gets it.
func Topic(typed string) string {
	code, _ := input.Code(typed)
	return "show:" + code
}
