package roll

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/input"
	"github.com/ovation/ovation/internal/base/money"
	"github.com/ovation/ovation/internal/feature/ban"
	"github.com/ovation/ovation/internal/identity/pseudonym"
	"github.com/ovation/ovation/internal/store"
)

const (
	// MaxMembers is also the limit of a poll's own list of voters.
	MaxMembers = 10000
	maxName    = 200
	maxWeight  = 1_000_000_000 * One
)

type MemberInput struct {
	UserID  string
	Name    graphql.Omittable[*string]
	Weight  graphql.Omittable[*money.Decimal]
	ProxyID graphql.Omittable[*string]
}

// CreateInput is the schema's RollCreateInput.
type CreateInput struct {
	Name    string
	Members []MemberInput
}

// UpdateInput is the schema's RollUpdateInput.
type UpdateInput struct {
	Name   *string
	Put    []MemberInput
	Remove []string
}

// Read checks all of an update that does not depend on the roll, so that the polls are not held meanwhile.
func (in UpdateInput) Read(ctx context.Context, sql *store.SQL) (*Change, error) {
	return in.read(ctx, sql, &input.Check{}, "input.put")
}

func (in UpdateInput) read(ctx context.Context, sql *store.SQL, check *input.Check, putPath string) (*Change, error) {
	change := in.clean(check, putPath)
	if check.Err() != nil {
		return nil, check.Err()
	}
	named := change.namedUsers()
	typed := make([]string, len(named))
	for i, user := range named {
		typed[i] = *user.id
	}
	ids, err := pseudonym.ResolveAll(ctx, sql, typed)
	if err != nil {
		return nil, err
	}
	erased, err := store.Result(ctx, sql.Read, func(db *gorm.DB) (map[string]bool, error) { return ban.Erased(db, ids...) })
	for i, user := range named {
		if *user.id = ids[i]; erased[ids[i]] && change.erased == nil && !strings.HasPrefix(user.path, removePath) {
			change.erased = fault.Refuse(fault.Banned, "%s names a user who has been erased; leave them out", user.path).At(strings.Split(user.path, ".")...)
		}
	}
	return change, err
}

func (in UpdateInput) clean(check *input.Check, putPath string) *Change {
	change := &Change{putPath: putPath}
	if in.Name != nil {
		change.name = new(check.Text("input.name", *in.Name, maxName))
	}
	for path, length := range map[string]int{putPath: len(in.Put), removePath: len(in.Remove)} {
		if length > MaxMembers {
			check.Fail(path, "has %d; a roll may have up to %d members", length, MaxMembers)
			return change
		}
	}
	for i, member := range in.Put {
		change.put = append(change.put, member.clean(check, fmt.Sprintf("%s.%d.", putPath, i)))
	}
	for i, id := range in.Remove {
		change.remove = append(change.remove, CleanUserID(check, fmt.Sprintf("%s.%d", removePath, i), id))
	}
	return change
}

// clean takes a blank name or proxy for null, since that is how a spreadsheet has none.
func (in MemberInput) clean(check *input.Check, path string) put {
	clean := put{path: path, Member: Member{UserID: CleanUserID(check, path+"userId", in.UserID), Weight: One}}
	clean.hasName, clean.hasWeight, clean.hasProxy = in.Name.IsSet(), in.Weight.IsSet(), in.ProxyID.IsSet()
	if name := *cmp.Or(in.Name.Value(), new("")); !input.Blank(name) {
		clean.Name = new(check.Text(path+"name", name, maxName))
	}
	if proxy := *cmp.Or(in.ProxyID.Value(), new("")); !input.Blank(proxy) {
		clean.ProxyID = new(CleanUserID(check, path+"proxyId", proxy))
	}
	if weight := in.Weight.Value(); weight != nil {
		if clean.Weight = Weight(weight.Units(check, path+"weight", weightPlaces)); clean.Weight <= 0 || clean.Weight > maxWeight {
			check.Fail(path+"weight", "must be above 0 and at most %s", maxWeight.Decimal())
		}
	}
	return clean
}

// CleanUserID takes an id as it is pasted from a spreadsheet.
func CleanUserID(check *input.Check, path, pasted string) string {
	id := input.Trim(pasted)
	if strings.ContainsAny(id, "\t\r\n") {
		check.Fail(path, "has a tab or a line end inside it; give one id in each item")
	}
	return check.Exact(path, id, input.MaxUserID)
}

// Spellings finds two e-mail addresses that differ only in letter case. They are one person, who would count twice among
// the eligible, and nothing says which spelling their token has. Other ids, such as random ones, may well differ in that way.
type Spellings map[string]string

// Add refuses an id that is another spelling of an earlier one.
func (s Spellings) Add(check *input.Check, path, id string) {
	if !strings.Contains(id, "@") {
		return
	}
	folded := strings.ToLower(id)
	if earlier, seen := s[folded]; seen && earlier != id {
		check.Fail(path, "is %q, which differs from %q only in letter case; keep the one that this voter's token has", id, earlier)
	}
	s[folded] = id
}
