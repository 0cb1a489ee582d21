package main

import (
	"context"
	"os"
	"strconv"

	"github.com/prometheus/procfs"
)

const megabyte = 1 << 20

// usageColumns name what usage.since returns.
var usageColumns = []string{"server µs", "Redis µs", "PostgreSQL µs", "load µs"}

// usage is the processor seconds spent so far, the kernel's included, in the order of usageColumns.
type usage [4]float64

func (s *server) usage(ctx context.Context) usage {
	used := usage{s.cpuSeconds(), cpuSeconds(int(s.rig.redisFigure(ctx, "Server", "process_id"))), 0, cpuSeconds(os.Getpid())}
	var backends []int
	_ = s.rig.postgres.QueryRow(ctx, "SELECT array_agg(pid) FROM pg_stat_activity").Scan(&backends)
	for _, pid := range backends {
		used[2] += cpuSeconds(pid)
	}
	return used
}

// since returns the microseconds that each has spent on one request.
func (u usage) since(before usage, requests int) (each []float64) {
	for i := range u {
		each = append(each, (u[i]-before[i])*1e6/float64(requests))
	}
	return each
}

func (s *server) cpuSeconds() float64 { return cpuSeconds(s.process.Process.Pid) }

func (s *server) residentBytes() float64 {
	return float64(statOf(s.process.Process.Pid).ResidentMemory())
}

func cpuSeconds(pid int) float64 { return statOf(pid).CPUTime() }

// statOf returns zeros for a process that has ended, as PostgreSQL's workers do.
func statOf(pid int) (stat procfs.ProcStat) {
	if process, err := procfs.NewProc(pid); err == nil {
		stat, _ = process.Stat()
	}
	return stat
}

func (r *rig) redisFigure(ctx context.Context, section, name string) float64 {
	figure, _ := strconv.ParseFloat(r.redis.InfoMap(ctx, section).Item(section, name), 64)
	return figure
}
