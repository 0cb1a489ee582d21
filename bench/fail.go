package main

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
)

// After any error the figures would be wrong, so the first error, in any goroutine, ends the whole run.

var exit struct {
	// ending is never unlocked, so that the errors which the clean-up causes in other goroutines are not printed.
	ending   sync.Mutex
	mu       sync.Mutex
	cleanUps []func()
}

func failf(format string, args ...any) {
	exit.ending.Lock()
	fmt.Fprintf(os.Stderr, "bench failed: "+format+"\n", args...)
	cleanUp()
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

// atExit adds a function that runs however the benchmark ends. The last one added runs first.
func atExit(cleanUp func()) {
	exit.mu.Lock()
	defer exit.mu.Unlock()
	exit.cleanUps = append(exit.cleanUps, cleanUp)
}

func cleanUp() {
	exit.mu.Lock()
	defer exit.mu.Unlock()
	for _, each := range slices.Backward(exit.cleanUps) {
		each()
	}
}

func exitOnSignal() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() { failf("%v", <-signals) }()
}
