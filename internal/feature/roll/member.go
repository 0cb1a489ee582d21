package roll

import (
	"cmp"
	"context"
	"slices"

	"github.com/ovation/ovation/internal/base/page"
	"github.com/ovation/ovation/internal/base/share"
	"github.com/ovation/ovation/internal/feature"
)

// Member is one who may vote. Its JSON is part of the stored format.
type Member struct {
	// Number grows along the list. It is a page's cursor, which must hold its place while others are struck off.
	Number  int64   `json:"n"`
	UserID  string  `json:"userId"`
	Name    *string `json:"name,omitzero"`
	Weight  Weight  `json:"weight"`
	ProxyID *string `json:"proxyId,omitzero"`
}

// Members is in the order in which they were added.
type Members []Member

// MembersOf returns a list of voters as members with no names and weights of 1.
func MembersOf(userIDs []string) Members {
	members := make(Members, len(userIDs))
	for i, id := range userIDs {
		members[i] = Member{Number: int64(i + 1), UserID: id, Weight: One}
	}
	return members
}

// UserIDs is never nil.
func (members Members) UserIDs() []string {
	ids := make([]string, len(members))
	for i, member := range members {
		ids[i] = member.UserID
	}
	return ids
}

func (members Members) Weight() (sum Weight) {
	for _, member := range members {
		sum += member.Weight
	}
	return sum
}

func (members Members) WeighAlike() bool {
	return !slices.ContainsFunc(members, func(member Member) bool { return member.Weight != members[0].Weight })
}

// CountAs reports whether two lists differ in names and proxies at most, which change no turnout.
func (members Members) CountAs(others Members) bool {
	return slices.EqualFunc(members, others, func(a, b Member) bool { return a.UserID == b.UserID && a.Weight == b.Weight })
}

// Erase puts a stand-in for a user, as a member and as a proxy, and drops their name.
func (members Members) Erase(userID, standIn string) {
	for i := range members {
		member := &members[i]
		if member.UserID == userID {
			member.UserID, member.Name = standIn, nil
		}
		if member.ProxyID != nil && *member.ProxyID == userID {
			member.ProxyID = &standIn
		}
	}
}

// summary stands for the members in the log, which so has no names to erase, and in the digest by which a create's repeat is known.
func (members Members) summary() map[string]any {
	return map[string]any{"count": len(members), "sha256": feature.Digest(members)}
}

// Page returns a page of those who have some typed text in their id or their name.
func (members Members) Page(ctx context.Context, search *string, request page.Request) (*page.Connection[*Member], error) {
	const list = "members"
	after, err := request.Start(list)
	matches, searchErr := feature.Matcher(search)
	if err = cmp.Or(err, searchErr, share.Scanned(ctx, len(members))); err != nil {
		return nil, err
	}
	var nodes []*Member
	var places []page.Place
	total := 0
	for i, member := range members {
		if matches != nil && !matches(member.UserID) && (member.Name == nil || !matches(*member.Name)) {
			continue
		}
		if total++; len(nodes) <= request.First && (after == nil || member.Number > after.ID) {
			nodes, places = append(nodes, &members[i]), append(places, page.Place{ID: member.Number})
		}
	}
	return page.New(list, request, nodes, places, func(context.Context) (int, error) { return total, nil }), nil
}
