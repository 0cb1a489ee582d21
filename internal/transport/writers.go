package transport

import "sync"

// writers empties the outboxes of all sockets with a few short-lived goroutines.
//
// While sockets wait, one spare writer has been started and has not begun. So a writer that blocks
// on a slow reader leaves the queue to the spare, and while none blocks, about one writer a
// processor does all the work. There is never more than one for each socket.
type writers struct {
	mu          sync.Mutex
	first, last *socket
	hasSpare    bool
}

func (w *writers) schedule(c *socket) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.first == nil {
		w.first = c
	} else {
		w.last.nextToWrite = c
	}
	w.last = c
	w.keepSpare()
}

func (w *writers) keepSpare() {
	if w.first != nil && !w.hasSpare {
		w.hasSpare = true
		go w.work()
	}
}

func (w *writers) work() {
	scratch := borrowBuffer()
	defer returnBuffer(scratch)
	for c := w.take(true); c != nil; c = w.take(false) {
		c.flush(scratch)
	}
}

func (w *writers) take(wasSpare bool) *socket {
	w.mu.Lock()
	defer w.mu.Unlock()
	if wasSpare {
		w.hasSpare = false
	}
	c := w.first
	if c == nil {
		return nil
	}
	if w.first, c.nextToWrite = c.nextToWrite, nil; w.first == nil {
		w.last = nil
	}
	w.keepSpare()
	return c
}
