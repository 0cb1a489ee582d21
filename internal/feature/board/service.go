package board

import (
	"cmp"
	"context"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/feature"
)

var Feature = feature.Feature{Start: start}

// ErrNotFound refuses a board that is missing or removed.
var ErrNotFound = fault.Refuse(fault.NotFound, "there is no such board").At("id")

// Service is one server's access to boards. Its callers have checked the actor's role.
type Service struct {
	feature.Table[Board]
	serverWindow time.Duration
	reads        coalesce.Group[struct{}, struct{}]
	// revision needs no lock, since the reads take turns.
	revision int64

	// The maps have every board, so that a vote or a read learns its rules with no round trip. A board in them is never changed, only replaced.
	mu      sync.RWMutex
	byID    map[string]*Board
	byRange map[IDRange]*Board
}

func start(ctx context.Context, host *feature.Host) (feature.Service, error) {
	s := &Service{
		Table: feature.Table[Board]{SQL: host.SQL, Noun: "board"}, serverWindow: host.VotingWindow, byID: map[string]*Board{}, byRange: map[IDRange]*Board{},
	}
	host.Every(refreshEvery, s.Refresh)
	return s, s.Refresh(ctx)
}

func isID(id string) bool { return id == Main || random.IsID(id) }

// Get returns a board as this server knows it, or nil. Nobody may change it.
func (s *Service) Get(ctx context.Context, id string) (*Board, error) {
	if !isID(id) {
		return nil, nil
	}
	found, err := findIn(ctx, s, s.byID, id)
	return found[0], err
}

// OfRanges is Get for the boards of some articles.
func (s *Service) OfRanges(ctx context.Context, ranges ...IDRange) ([]*Board, error) {
	return findIn(ctx, s, s.byRange, ranges...)
}

// Find reads a board from SQL, for a change of it, or for a command that has no cache. One that is missing or removed is ErrNotFound.
func Find(db *gorm.DB, id string, serverWindow time.Duration) (*Board, error) {
	if !isID(id) {
		return nil, ErrNotFound
	}
	found, err := feature.FindRow[Board](db, "id", id)
	if found == nil {
		return nil, cmp.Or[error](err, ErrNotFound)
	}
	return found.follow(serverWindow), nil
}

func (s *Service) List(ctx context.Context, request page.Request) (*page.Connection[*Board], error) {
	boards, err := s.Table.List(ctx, request)
	if err != nil {
		return nil, err
	}
	return page.Map(boards, func(board *Board) *Board { return board.follow(s.serverWindow) }), nil
}
