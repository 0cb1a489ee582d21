package vote

import (
	"context"

	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/feature/audit"
	"github.com/ovation/ovation/internal/identity"
	"github.com/ovation/ovation/internal/store"
)

// Listed is a vote as staff and moderators see it.
type Listed struct {
	Vote
	VoidID *int64

	names *page.Siblings[*string]
	sql   *store.SQL
}

func (Listed) TableName() string { return "votes" }

// TargetType says whether it is a vote on an article or a ballot.
func (l *Listed) TargetType() audit.TargetType {
	if l.Choices == "" {
		return audit.Article
	}
	return audit.Poll
}

// TargetName returns the article's title or the poll's question. One query serves a whole page.
func (l *Listed) TargetName(ctx context.Context) (*string, error) {
	return l.names.Get(l.TargetID, func(ids []string) (map[string]*string, error) {
		targets, err := audit.FindTargets(ctx, l.sql, ids)
		names := make(map[string]*string, len(targets))
		for id, found := range targets {
			names[id] = &found.Name
		}
		return names, err
	})
}

var (
	oldestFirst = page.List[Listed]{
		Name: "votes", IDColumn: "id", Ascending: true,
		Place: func(v *Listed) page.Place { return page.Place{ID: v.ID} },
	}
	// Ids grow only within a partition.
	oldestEverywhere = page.List[Listed]{
		Name: "votes-everywhere", KeyColumn: "cast_at", IDColumn: "id", Ascending: true,
		Place: func(v *Listed) page.Place { return page.Place{Key: int64(v.CastAt), ID: v.ID} },
	}
)

// List returns a page of the matching votes to staff, or to a moderator, who sees no ballot and no address.
func List(ctx context.Context, sql *store.SQL, reader *identity.Caller, filter Filter, newestFirst bool, request page.Request) (*page.Connection[*Listed], error) {
	search, err := filter.checkFor(ctx, sql, !reader.IsStaff())
	if err != nil {
		return nil, err
	}
	order := oldestFirst
	if search.everywhere {
		order = oldestEverywhere
	}
	if newestFirst {
		order.Name, order.Ascending = order.Name+"-newest", false
	}
	votes, err := order.Read(ctx, sql, request, search.Matching)
	if err != nil {
		return nil, err
	}
	names := &page.Siblings[*string]{}
	for _, vote := range votes.Nodes {
		if vote.names, vote.sql = names.Add(vote.TargetID), sql; search.moderating {
			if vote.Address = nil; vote.VoidReason != nil {
				vote.VoidReason = new(HideAddresses(*vote.VoidReason))
			}
		}
	}
	return votes, nil
}
