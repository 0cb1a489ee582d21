package transport

import (
	"runtime"
	"sync/atomic"
)

// writers empties the outboxes of all sockets with a few short-lived goroutines.
//
// While sockets wait, one spare writer has been started and has not begun. So a writer that blocks
// on a slow reader leaves the queue to the spare, and while none blocks, about one writer a
// processor does all the work. There is never more than one for each socket.
type writers struct {
	// queue has room for every socket, and each is in it once at most.
	queue    chan func()
	hasSpare atomic.Bool
}

func (w *writers) schedule(write func()) {
	w.queue <- write
	w.keepSpare()
}

// awaitSent returns when the values that have been delivered are about all written. It waits for no slow reader.
func (w *writers) awaitSent() {
	reached := make(chan struct{})
	w.schedule(func() { close(reached) })
	<-reached
	// Each event stream has a goroutine that is ready to run by now, and this one goes behind them.
	runtime.Gosched()
}

func (w *writers) keepSpare() {
	if len(w.queue) > 0 && w.hasSpare.CompareAndSwap(false, true) {
		go w.work()
	}
}

func (w *writers) work() {
	w.hasSpare.Store(false)
	for {
		select {
		case write := <-w.queue:
			w.keepSpare()
			write()
		default:
			return
		}
	}
}
