package roll

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ovation/ovation/internal/base/input"
)

const (
	removePath = "input.remove"
	// maxLogged keeps a page of the audit log within the cost that a result may have.
	maxLogged = 100
)

// Change is a create's or an update's input in its clean form.
type Change struct {
	name    *string
	put     []put
	putPath string
	remove  []string
	// erased refuses the change, if it would put an erased user on record again.
	erased error
}

// put is a member to add, or the fields to change in one who is there.
type put struct {
	Member
	hasName, hasWeight, hasProxy bool
	// path is the item's in the input, with a dot after it.
	path string
}

type namedUser struct {
	path string
	id   *string
}

// namedUsers returns every user's id in the change, with those to remove last.
func (c *Change) namedUsers() (named []namedUser) {
	for i := range c.put {
		put := &c.put[i]
		if named = append(named, namedUser{put.path + "userId", &put.UserID}); put.ProxyID != nil {
			named = append(named, namedUser{put.path + "proxyId", put.ProxyID})
		}
	}
	for i := range c.remove {
		named = append(named, namedUser{fmt.Sprintf("%s.%d", removePath, i), &c.remove[i]})
	}
	return named
}

// apply returns the members after the change. Made twice, it changes nothing more, so a request can be repeated.
func (c *Change) apply(before Members) (Members, error) {
	var check input.Check
	removed, places, given := map[string]bool{}, map[string]int{}, map[string]bool{}
	for _, id := range c.remove {
		removed[id] = true
	}
	members := slices.DeleteFunc(slices.Clone(before), func(member Member) bool { return removed[member.UserID] })
	c.checkSpellings(&check, members)
	for i, member := range members {
		places[member.UserID] = i
	}
	var last int64
	if len(before) > 0 {
		last = before[len(before)-1].Number
	}
	for _, put := range c.put {
		switch {
		case given[put.UserID]:
			check.Fail(put.path+"userId", "is %q, the same as an earlier member", put.UserID)
		case removed[put.UserID]:
			check.Fail(put.path+"userId", "is %q, which is also in %s", put.UserID, removePath)
		case put.ProxyID != nil && *put.ProxyID == put.UserID:
			check.Fail(put.path+"proxyId", "is the member's own id")
		}
		given[put.UserID] = true
		if place, there := places[put.UserID]; there {
			put.setIn(&members[place])
		} else {
			last++
			put.Number = last
			members = append(members, put.Member)
		}
	}
	if len(members) > MaxMembers {
		check.Fail(c.putPath, "would give the roll %d members; the limit is %d", len(members), MaxMembers)
	} else if sum := members.Weight(); sum > maxWeight {
		check.Fail(c.putPath, "would have the roll's weights add up to %s; the limit is %s", sum.Decimal(), maxWeight.Decimal())
	}
	return members, check.Err()
}

// checkSpellings also refuses the removal of a misspelled address, which would otherwise pass as a repeat and remove nobody.
func (c *Change) checkSpellings(check *input.Check, kept Members) {
	spellings, unchecked := Spellings{}, input.Check{}
	for _, member := range kept {
		spellings.Add(&unchecked, "", member.UserID)
	}
	named := c.namedUsers()
	puts := len(named) - len(c.remove)
	// A change of spelling removes one address and puts the other. Its repeat finds the other on the roll.
	withoutPuts := maps.Clone(spellings)
	for _, user := range named[:puts] {
		spellings.Add(check, user.path, *user.id)
		delete(withoutPuts, strings.ToLower(*user.id))
	}
	for _, user := range named[puts:] {
		withoutPuts.Add(check, user.path, *user.id)
	}
}

func (p put) setIn(member *Member) {
	if p.hasName {
		member.Name = p.Name
	}
	if p.hasWeight {
		member.Weight = p.Weight
	}
	if p.hasProxy {
		member.ProxyID = p.ProxyID
	}
}

// Detail is the update as the audit log has it. Members' names are left out, so that an erasure need not look for them there.
func (c *Change) Detail() map[string]any {
	detail, puts := map[string]any{}, make([]map[string]any, len(c.put))
	for i, put := range c.put {
		puts[i] = map[string]any{"userId": put.UserID}
		if put.hasName {
			puts[i]["renamed"] = true
		}
		if put.hasWeight {
			puts[i]["weight"] = put.Weight.Decimal()
		}
		if put.hasProxy {
			puts[i]["proxyId"] = put.ProxyID
		}
	}
	if c.name != nil {
		detail["name"] = *c.name
	}
	logList(detail, "put", puts)
	logList(detail, "remove", c.remove)
	return detail
}

func logList[T any](detail map[string]any, name string, list []T) {
	if len(list) > maxLogged {
		detail[name] = map[string]int{"count": len(list)}
	} else if len(list) > 0 {
		detail[name] = list
	}
}
