package transport

import (
	"container/list"
	"sync"
	"sync/atomic"
)

const (
	// maxUnreadBytes bounds the replies and values that wait for their clients, on all connections together.
	maxUnreadBytes = 32 << 20
	// overheadBytes is the memory that it takes to keep track of one of them.
	overheadBytes = 200
)

// unread knows which connections keep bodies in memory by not reading them. Past the bound it cuts the
// connection whose body has waited the longest, so those who read are never refused for those who do not.
type unread struct {
	// dropped counts the connections closed for not reading, here or by any other limit.
	dropped atomic.Int64

	mu    sync.Mutex
	bytes int
	// holds has the oldest first.
	holds list.List
	// holders counts the holds on each body. Many watchers may wait for the same bytes, which are in memory once.
	holders map[*byte]int
}

type hold struct {
	reader cutter
	body   []byte
}

// cutter ends a connection without blocking. It fails if that has ended already.
type cutter interface{ cut() error }

// hold counts a body until its release. While it and the bytes queued before it are few, it is not worth counting, and gets nil.
func (u *unread) hold(reader cutter, body []byte, queuedBytes int) *list.Element {
	if len(body) == 0 || len(body)+queuedBytes <= largeBytes {
		return nil
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	held := u.holds.PushBack(hold{reader, body})
	if u.holders[&body[0]]++; u.holders[&body[0]] == 1 {
		u.bytes += len(body) + overheadBytes
	}
	for u.bytes > maxUnreadBytes {
		if u.holds.Front().Value.(hold).reader.cut() == nil {
			u.dropped.Add(1)
		}
		u.remove(u.holds.Front())
	}
	return held
}

// release is for a body that has been sent, replaced or given up. It may be repeated.
func (u *unread) release(held *list.Element) {
	if held != nil {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.remove(held)
	}
}

func (u *unread) remove(held *list.Element) {
	if h, counted := u.holds.Remove(held).(hold); counted {
		held.Value = nil
		if u.holders[&h.body[0]]--; u.holders[&h.body[0]] == 0 {
			delete(u.holders, &h.body[0])
			u.bytes -= len(h.body) + overheadBytes
		}
	}
}
