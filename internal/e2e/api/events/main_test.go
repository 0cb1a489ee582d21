// Package events tests the log of events, and the webhook.
package events

import (
	"strings"
	"testing"

	"github.com/ovation/ovation/internal/e2e/kit"
)

type vars = kit.Vars

func TestMain(m *testing.M) { kit.Main(m) }

const listEvents = `query($after: String, $types: [EventType!], $first: Int! = 100) { events(after: $after, types: $types, first: $first) {
	nodes { id type articleId pollId article { title } poll { status } coupon { id } claim { id } redemption { orderId } change { amount currency } }
	pageInfo { hasNextPage endCursor } } }`

// reader goes on from its last cursor.
type reader struct {
	*kit.Client
	cursor *string
}

func (r *reader) page(more vars) *kit.Reply {
	page := r.Must(listEvents, vars{"after": r.cursor}, more)
	r.cursor = new(page.Text("events.pageInfo.endCursor"))
	return page
}

// news returns the types of the events since the last call.
func (r *reader) news() string { return strings.Join(r.page(nil).Texts("events.nodes.#.type"), " ") }

// awaitNews is news for events that the clock causes.
func (r *reader) awaitNews(t *testing.T) (news string) {
	kit.Eventually(t, "an event appears", func() bool { news = r.news(); return news != "" })
	return news
}
