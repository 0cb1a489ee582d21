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
	// reached has a channel for each socket that awaitQueued waits for. It is closed when a writer takes that socket.
	reached map[*socket]chan struct{}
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

// awaitQueued returns when every socket that is in the queue now has a writer.
func (w *writers) awaitQueued() {
	w.mu.Lock()
	if w.last == nil {
		w.mu.Unlock()
		return
	}
	if w.reached[w.last] == nil {
		w.reached[w.last] = make(chan struct{})
	}
	reached := w.reached[w.last]
	w.mu.Unlock()
	<-reached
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
	if reached := w.reached[c]; reached != nil {
		close(reached)
		delete(w.reached, c)
	}
	w.keepSpare()
	return c
}
