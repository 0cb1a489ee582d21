package main

import (
	"bufio"
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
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
	"github.com/tidwall/gjson"
	_ "modernc.org/sqlite"

	"github.com/ovation/ovation/bench/load"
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
}

var (
	ovation    = &contender{name: "Ovation", program: "ovation"}
	plain      = &contender{name: "plain", program: "peer"}
	embedded   = &contender{name: "Ovation, embedded", program: "ovation", embedded: true}
	centrifuge = &contender{name: "Centrifuge", program: "centrifuge"}
	noop       = &contender{name: "no-op", program: "peer", args: []string{"-noop"}}
)

// server is a contender, running in its own process on an empty Redis and a new database.
type server struct {
	*contender
	rig     *rig
	process *exec.Cmd
	addr    string
	db      *sql.DB
}

// with runs work on a new server, so that no round inherits another's rows, vacuum or checkpoint.
func (r *rig) with(ctx context.Context, who *contender, work func(*server) error) error {
	for _, statement := range []string{"DROP DATABASE IF EXISTS " + roundDatabase + " WITH (FORCE)", "CREATE DATABASE " + roundDatabase, "CHECKPOINT"} {
		if _, err := r.postgres.Exec(ctx, statement); err != nil {
			return err
		}
	}
	if err := r.redis.FlushAll(ctx).Err(); err != nil {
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
	driver, source := "pgx", r.roundURL()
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
	output, err := s.process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := s.process.Start(); err != nil {
		return err
	}
	return s.awaitReady(output)
}

func (s *server) kill() {
	if s.process != nil && s.process.Process != nil {
		_, _ = s.process.Process.Kill(), s.process.Wait()
	}
}

func (r *rig) dataDir() string { return filepath.Join(r.dir, "ovation-data") }

func (r *rig) roundURL() string {
	return strings.Replace(r.databaseURL, "/postgres?", "/"+roundDatabase+"?", 1)
}

// command returns a built program with the round's stores, and every other setting at its default.
func (r *rig) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, r.program(program), args...)
	command.Dir, command.Stderr = r.dir, os.Stderr
	command.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "OVATION_") }),
		"OVATION_ADDR=127.0.0.1:0", "OVATION_JWT_SECRET="+r.secret, "OVATION_REDIS_URL="+r.redisURL, "OVATION_DATABASE_URL="+r.roundURL())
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

// admin runs an operation as an admin and returns its data. An error or a refusal fails it.
func (s *server) admin(ctx context.Context, query string, variables map[string]any) (gjson.Result, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+s.addr+"/graphql", bytes.NewReader(operation(query, variables)))
	if err != nil {
		return gjson.Result{}, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + s.rig.admin()}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	reply := gjson.ParseBytes(body)
	if err == nil && (!reply.Get("data").IsObject() || reply.Get("errors").Exists() || reply.Get("data.*.userErrors.0").Exists()) {
		err = fmt.Errorf("%s got %s", query, body)
	}
	return reply.Get("data"), err
}

// expectRows fails unless SQL has exactly want rows in from, which is a table and a WHERE clause.
func (s *server) expectRows(ctx context.Context, want int, from string, args ...any) error {
	var rows int
	if err := s.db.QueryRowContext(ctx, "SELECT count(*) FROM "+from, args...).Scan(&rows); err != nil {
		return err
	}
	if rows != want {
		return fmt.Errorf("%d were acknowledged, and SQL has %d rows in %s", want, rows, from)
	}
	return nil
}

func operation(query string, variables map[string]any) []byte {
	body, err := json.Marshal(map[string]any{"query": query, "variables": variables})
	if err != nil {
		panic(err)
	}
	return body
}

func (c *contender) isOvation() bool { return c.program == ovation.program }

// run sends a plan's requests, and fails unless every one is accepted.
func (s *server) run(ctx context.Context, plan load.Plan) (load.Samples, error) {
	plan.Addr = s.addr
	samples, err := load.Run(ctx, plan)
	if err != nil {
		return nil, err
	}
	if outcomes := samples.Outcomes(); outcomes[load.OK] != len(samples) {
		return nil, fmt.Errorf("not every request was accepted: %v", outcomes)
	}
	return samples, nil
}

// timed is a plan that sends as fast as it can for a while.
func timed(connections int, duration time.Duration) load.Plan {
	return load.Plan{Connections: connections, Requests: int(duration.Seconds() * maxRate), Duration: duration}
}

// rateAndLatency gives the columns that most comparisons begin with.
func rateAndLatency(samples load.Samples) []float64 {
	return []float64{samples.PerSecond(), milliseconds(samples.Latency(0.5)), milliseconds(samples.Latency(0.99))}
}
