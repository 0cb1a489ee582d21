package main

import (
	"os"
	"strconv"
	"strings"

	"github.com/prometheus/procfs"
)

const kilobyte, megabyte = 1 << 10, 1 << 20

// meterProcessors returns a function that reports the processor time, the kernel's included, that each part has spent on a request since now.
func (s *site) meterProcessors() (report func(requests int)) {
	read := func() [4]float64 {
		var backends string
		check(stores.postgres.QueryRow("SELECT string_agg(pid::text, ' ') FROM pg_stat_activity").Scan(&backends))
		return [4]float64{s.cpuSeconds(), cpuSeconds(redisInfo("Server", "process_id")), cpuSeconds(backends), statOf(os.Getpid()).CPUTime()}
	}
	before := read()
	return func(requests int) {
		after := read()
		for i, part := range []string{"Servers", "Redis", "PostgreSQL", "Load generator"} {
			s.report(part+", µs a request", (after[i]-before[i])*1e6/float64(requests))
		}
	}
}

// cpuSeconds adds up the time of some processes, whose ids are apart by spaces.
func cpuSeconds(pids string) (total float64) {
	for pid := range strings.FieldsSeq(pids) {
		total += statOf(must(strconv.Atoi(pid))).CPUTime()
	}
	return total
}

func (s *site) cpuSeconds() (total float64) {
	for _, server := range s.servers {
		total += statOf(server.Process.Pid).CPUTime()
	}
	return total
}

func (s *site) residentBytes() (total float64) {
	for _, server := range s.servers {
		total += float64(statOf(server.Process.Pid).ResidentMemory())
	}
	return total
}

// peakMB is the most memory that any one of the servers has had.
func (s *site) peakMB() (peak float64) {
	for _, server := range s.servers {
		peak = max(peak, peakMB(server.Process.Pid))
	}
	return peak
}

// peakMB is 0 for a process that has ended.
func peakMB(pid int) float64 {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return 0
	}
	status, _ := process.NewStatus()
	return float64(status.VmHWM) / megabyte
}

// statOf returns zeros for a process that has ended, as PostgreSQL's workers do.
func statOf(pid int) (stat procfs.ProcStat) {
	if process, err := procfs.NewProc(pid); err == nil {
		stat, _ = process.Stat()
	}
	return stat
}
