package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

const releaseCommit = "2be6858"

// besideRelease measures commands in one entity with the stores next door, on this checkout and on the release.
func besideRelease(ctx context.Context, r *rig) error {
	if has, err := r.hasRelease(ctx); !has {
		return err
	}
	var table [][]string
	for _, k := range r.kinds() {
		rows, err := r.releaseRows(ctx, k)
		if err != nil {
			return fmt.Errorf("%s: %w", k.name, err)
		}
		table = append(table, rows...)
	}
	printTable("Commands a second in one entity, beside the release; the target is a ratio of 1",
		append([]string{"", "connections", "this checkout", "the release"}, ratioColumns...), table)
	return nil
}

// hasRelease builds the release the first time that it is asked.
func (r *rig) hasRelease(ctx context.Context) (bool, error) {
	if _, err := os.Stat(r.program(release.program)); err == nil {
		return true, nil
	}
	if r.Release == "" && exec.CommandContext(ctx, "git", "cat-file", "-e", releaseCommit+"^{commit}").Run() != nil {
		fmt.Printf("\nThe comparison with the release is skipped: this checkout's history lacks commit %s. --release can name a build of it.\n", releaseCommit)
		return false, ctx.Err()
	}
	err := r.buildRelease(ctx)
	return err == nil, err
}

func (r *rig) buildRelease(ctx context.Context) error {
	if r.Release != "" {
		return os.Symlink(r.Release, r.program(release.program))
	}
	source := filepath.Join(r.dir, "release-source")
	build := []string{"go", "build", "-C", source, "-buildvcs=false", "-o", r.program(release.program)}
	if r.Smoke {
		// A smoke run's figures mean nothing, and a build with no optimizing takes half the time.
		build = append(build, "-gcflags=./...=-N -l -dwarf=false", "-ldflags=-s -w")
	}
	for _, step := range [][]string{
		{"git", "-C", "..", "archive", "--prefix", "release-source/", "--output", source + ".tar", releaseCommit},
		{"tar", "-C", r.dir, "-xf", source + ".tar"},
		build,
	} {
		if said, err := exec.CommandContext(ctx, step[0], step[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("build the release: %s: %w: %s", step[0], err, said)
		}
	}
	return nil
}

// releaseRows gives the two their rounds in turn. Each round is on a new database, since their formats differ.
func (r *rig) releaseRows(ctx context.Context, k *kind) (rows [][]string, err error) {
	var figures [2]series
	for range r.Rounds {
		for i, who := range []*contender{ovation, release} {
			if err := r.with(ctx, who, func(s *server) error {
				rates, err := s.releaseRound(ctx, k)
				figures[i].add(rates...)
				return err
			}); err != nil {
				return nil, fmt.Errorf("%s: %w", who.name, err)
			}
		}
	}
	for column, connections := range []int{r.Connections, 1} {
		rows = append(rows, sideBySide(figures[0][column], figures[1][column], k.name, strconv.Itoa(connections)))
	}
	return rows, nil
}

// releaseRound returns the rate of a crowd and that of one connection. With the warm-up, they share one round's time.
func (s *server) releaseRound(ctx context.Context, k *kind) (rates []float64, err error) {
	r := s.rig
	c, err := s.newCrowd(ctx, k)
	if err != nil {
		return nil, err
	}
	for _, part := range []struct {
		connections int
		duration    time.Duration
	}{{r.Connections, warmUp / 2}, {r.Connections, r.Duration / 2}, {1, r.Duration / 4}} {
		rate, err := c.rate(ctx, part.connections, scaled(r, part.duration))
		if err != nil {
			return nil, err
		}
		rates = append(rates, rate)
	}
	return rates[1:], nil
}
