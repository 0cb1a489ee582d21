package main

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// alarm sleeps on a timer of the kernel's. Go's own timers wait in whole milliseconds, which could double the delay.
type alarm struct {
	descriptor int
	file       *os.File
}

func newAlarm() alarm {
	descriptor, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK)
	check(err)
	return alarm{descriptor, os.NewFile(uintptr(descriptor), "timer")}
}

func (a alarm) sleepUntil(due time.Time) {
	if left := time.Until(due); left > 0 {
		check(unix.TimerfdSettime(a.descriptor, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(left))}, nil))
		var expirations [8]byte
		_, err := a.file.Read(expirations[:])
		check(err)
	}
}

func (a alarm) close() { _ = a.file.Close() }
