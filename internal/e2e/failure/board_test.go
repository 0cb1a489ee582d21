//go:build unix && !race

package failure

import (
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/feature/board"
)

// boardRange is the upper bits of the ids on the crowd's board.
const boardRange = board.IDRange(1 << 23)

var (
	boardID  = strings.Repeat("b", 20)
	boardRow = columns{
		"id": boardID, "number": 2, "revision": 2, "id_range": boardRange, "created_by": "seeder", "input_digest": "", "title": "Seeded",
		"who_posts": "USERS", "who_votes": "ANYONE", "review_first": false, "anonymous": false, "require_link": false, "follows_server": false,
	}
	firstOnBoard, _ = boardRange.Bounds()
	// never is when voting ends on a board that has no window.
	never = time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC)
)

// ageBoard makes the board's heads due for the sweep, as 30 seconds with no vote would. A trial is too short to wait for that.
// So they leave Redis during the next fault, some of them with votes that SQL still lacks, and the crowd loads them again.
// It also counts those that have left since the last call, within one generation.
func (r *trial) ageBoard() {
	lists, err := r.redisDo(r.master, "KEYS", "ovation:{*:article}:*:heads").StringSlice()
	require.NoError(r.t, err)
	aged := map[string][]string{}
	for _, list := range lists {
		heads, err := r.redisDo(r.master, "ZRANGE", list, 0, -1).StringSlice()
		require.NoError(r.t, err)
		r.report.idled += len(where(r.aged[list], func(id string) bool { return !slices.Contains(heads, id) }))
		makeDue := []any{"ZADD", list, "XX"}
		for _, t := range where(r.crowd.targets, func(t *target) bool { return t.onBoard && slices.Contains(heads, t.id) }) {
			aged[list], makeDue = append(aged[list], t.id), append(makeDue, 0, t.id)
		}
		if len(aged[list]) > 0 {
			r.redisDo(r.master, makeDue...)
		}
	}
	r.aged = aged
}
