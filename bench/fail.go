package main

import (
	"fmt"
	"os"
	"sync"
)

// ending is never unlocked, so that only the first error is printed.
var ending sync.Mutex

// failf ends the whole run, from any goroutine, since after any error the figures would be wrong.
// The servers and the stores end with this process.
func failf(format string, args ...any) {
	ending.Lock()
	fmt.Fprintf(os.Stderr, "bench failed: "+format+"\n", args...)
	_ = os.RemoveAll(workDir)
	os.Exit(1)
}

func check(err error) {
	if err != nil {
		failf("%v", err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
