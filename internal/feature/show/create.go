package show

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/feature/board"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

const (
	maxTitle = 200
	// generatedCodeLength is short enough to read off a screen. Its 40 bits are what keeps a code from being
	// guessed, since a right code is answered however many wrong ones came from the same address.
	generatedCodeLength = 9
)

// CreateInput is the schema's ShowCreateInput.
type CreateInput struct {
	Title   string   `json:"title"`
	Code    *string  `json:"code,omitzero"`
	PollIDs []string `json:"pollIds,omitempty"`
	BoardID *string  `json:"boardId,omitzero"`
}

// Add creates a show, or returns the one that the same request has created.
func (s *Service) Add(ctx context.Context, actor *identity.Caller, in CreateInput, key *string) (*Show, error) {
	var check input.Check
	row := in.clean(&check)
	check.Key(key)
	if err := check.Err(); err != nil {
		return nil, err
	}
	polls, err := s.pollsByID(ctx, in.PollIDs)
	if err != nil {
		return nil, err
	}
	row.IdempotencyKey = key
	action, now := audit.Action{Actor: actor, Name: "showCreate", TargetID: row.ID, Detail: in}, s.polls.Now(ctx)
	made, err := store.Result(ctx, s.SQL.Write, func(tx *gorm.DB) (*Row, error) {
		// The polls are judged only now, so that a repeat is still known after one of them has been removed.
		return s.Insert(tx, now, action, row, func() error {
			return cmp.Or(checkFound(in.PollIDs, polls), checkBoard(tx, in.BoardID), checkFree(tx, row.Code))
		})
	})
	if err != nil {
		return nil, err
	}
	return s.announce(ctx, made), nil
}

func newRow() *Row {
	return &Row{ID: random.ID(), Code: random.Code(generatedCodeLength), PollIDs: []string{}, PresentedPollIDs: []string{}}
}

// clean returns the new show, and rewrites the input in its clean form, so that a repeat is known however it is spelled.
func (in *CreateInput) clean(check *input.Check) *Row {
	in.Title = check.Text("input.title", in.Title, maxTitle)
	row := newRow()
	row.Title, row.PollIDs, row.BoardID = in.Title, append(row.PollIDs, in.PollIDs...), in.BoardID
	if in.Code != nil {
		row.Code = check.Code("input.code", *in.Code)
		in.Code = &row.Code
	}
	checkOrder(check, in.PollIDs)
	return row
}

func checkFree(tx *gorm.DB, code string) error {
	other, err := feature.FindRow[Row](tx, "code", code)
	if other != nil {
		return fault.Refuse(fault.CodeTaken, "another show has the code %s", code).At("input", "code")
	}
	return err
}

func checkBoard(tx *gorm.DB, id *string) (err error) {
	if id != nil {
		_, err = board.Find(tx, *id, 0)
	}
	if fault.AsRefusal(err) != nil {
		return board.ErrNotFound.At("input", "boardId")
	}
	return err
}
