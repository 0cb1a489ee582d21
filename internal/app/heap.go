package app

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// leastGrowthBytes keeps the collector from running many times a second on a server whose live heap is small.
	leastGrowthBytes = 64 << 20
	// A large heap is mostly the buffers and stacks of open connections. Go's default would let it double.
	leastGrowthPercent = 20
	// smallestHeapBytes is what the runtime takes a smaller heap to be.
	smallestHeapBytes = 4 << 20
)

// tuneHeap sets how far the heap may grow before it is collected, unless the operator has set GOGC.
func tuneHeap() {
	if os.Getenv("GOGC") == "" {
		setHeapGoal(struct{}{})
	}
}

// setHeapGoal sets GOGC for the heap's present size. The cleanup of a throwaway object calls it again after each collection.
func setHeapGoal(struct{}) {
	sizes := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	metrics.Read(sizes)
	scanned := max(sizes[0].Value.Uint64()+sizes[1].Value.Uint64(), smallestHeapBytes)
	debug.SetGCPercent(max(leastGrowthPercent, int(100*leastGrowthBytes/scanned)))
	runtime.AddCleanup(new([64]byte), setHeapGoal, struct{}{})
}
