package main

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"
)

const (
	roundDatabase = "round"
	readyTimeout  = 30 * time.Second
	readyInterval = 20 * time.Millisecond
)

// contender is a program that serves the API.
type contender struct {
	name    string
	program string
	args    []string
	// embedded runs with no URLs set, on a data folder of the round's own.
	embedded bool
	// distant reaches its stores through the proxies, which add roundTrip.
	distant bool
	// more is how many servers share the stores and the load with the first.
	more int
}

var (
	ovation    = &contender{name: "Ovation", program: "ovation"}
	release    = &contender{name: "the release", program: "release"}
	plain      = &contender{name: "plain", program: "peer"}
	embedded   = &contender{name: "Ovation, embedded", program: "ovation", embedded: true}
	centrifuge = &contender{name: "Centrifuge", program: "centrifuge"}
	noop       = &contender{name: "no-op", program: "peer", args: []string{"-design=noop"}}
	batched    = &contender{name: "batched", program: "peer", args: []string{"-design=batched"}}
)

func (c *contender) isOvation() bool {
	return c.program == ovation.program || c.program == release.program
}

// far returns the same contender, away from its stores.
func (c *contender) far() *contender {
	moved := *c
	moved.distant = true
	return &moved
}

// times returns the same contender on several servers.
func (c *contender) times(servers int) *contender {
	several := *c
	several.name, several.more = fmt.Sprintf("%s, %d servers", c.name, servers), servers-1
	return &several
}

// server is a contender, running in its own process on an empty Redis and a new database.
type server struct {
	*contender
	rig     *rig
	process *exec.Cmd
	addr    string
	db      *sql.DB
	// others are the addresses of the contender's further servers.
	others []string
	// posted counts the articles that postArticle has made.
	posted int
}

// with runs work on a new server, so that no round inherits another's rows, vacuum or checkpoint.
func (r *rig) with(ctx context.Context, who *contender, work func(*server) error) error {
	for _, statement := range []string{"DROP DATABASE IF EXISTS " + roundDatabase + " WITH (FORCE)", "CREATE DATABASE " + roundDatabase, "CHECKPOINT"} {
		if _, err := r.postgres.Exec(ctx, statement); err != nil {
			return err
		}
	}
	if err := r.flush(ctx); err != nil {
		return err
	}
	if err := os.RemoveAll(r.dataDir()); err != nil {
		return err
	}
	s := &server{contender: who, rig: r}
	defer s.kill()
	err := s.start(ctx)
	if err != nil {
		return err
	}
	for range who.more {
		other := &server{contender: who, rig: r}
		defer other.kill()
		if err := other.start(ctx); err != nil {
			return err
		}
		s.others = append(s.others, other.addr)
	}
	driver, source := "pgx", roundURL(r.databaseURL)
	if who.embedded {
		driver, source = "sqlite", filepath.Join(r.dataDir(), "ovation.db?_pragma=busy_timeout(10000)")
	}
	if s.db, err = sql.Open(driver, source); err != nil {
		return err
	}
	return errors.Join(work(s), s.db.Close())
}

func (s *server) start(ctx context.Context) error {
	s.process, s.addr = s.rig.command(ctx, s.program, s.args...), ""
	if s.embedded {
		s.process.Env = append(s.process.Env, "OVATION_REDIS_URL=", "OVATION_DATABASE_URL=")
	}
	if network := s.rig.network; s.distant {
		s.process.Env = append(s.process.Env, "OVATION_REDIS_URL="+network.redis.url, "OVATION_DATABASE_URL="+roundURL(network.postgres.url))
	}
	output, err := s.process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := s.process.Start(); err != nil {
		return err
	}
	return s.awaitReady(output)
}

// restartFar kills the server if it is running, and starts it away from its stores.
func (s *server) restartFar(ctx context.Context) error {
	s.kill()
	s.contender = s.far()
	return s.start(ctx)
}

func (s *server) kill() {
	if s.process != nil && s.process.Process != nil {
		_, _ = s.process.Process.Kill(), s.process.Wait()
	}
}

func (r *rig) dataDir() string { return filepath.Join(r.dir, "ovation-data") }

func roundURL(databaseURL string) string {
	return strings.Replace(databaseURL, "/postgres?", "/"+roundDatabase+"?", 1)
}

// command returns a built program with the round's stores, and every other setting at its default.
func (r *rig) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, r.program(program), args...)
	command.Dir, command.Stderr = r.dir, os.Stderr
	command.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "OVATION_") }),
		"OVATION_ADDR=127.0.0.1:0", "OVATION_JWT_SECRET="+r.secret, "OVATION_REDIS_URL="+r.redisURL, "OVATION_DATABASE_URL="+roundURL(r.databaseURL))
	return command
}

func (s *server) awaitReady(output io.Reader) error {
	for lines := bufio.NewScanner(output); s.addr == ""; {
		if !lines.Scan() {
			return errors.New("the server did not start")
		}
		_, s.addr, _ = strings.Cut(lines.Text(), "serving at http://")
	}
	for deadline := time.Now().Add(readyTimeout); time.Now().Before(deadline); time.Sleep(readyInterval) {
		response, err := http.Get("http://" + s.addr + "/readyz")
		if err != nil {
			return err
		}
		if err := response.Body.Close(); response.StatusCode == http.StatusOK {
			return err
		}
	}
	return errors.New("the server did not become ready")
}
