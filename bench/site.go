package main

import (
	"bufio"
	"database/sql"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	_ "modernc.org/sqlite"
)

// site is a contender's servers during one round, on stores that began empty. A scenario reports its figures to it.
type site struct {
	contender
	*figures
	db      *sql.DB
	servers []*exec.Cmd
	addrs   []string
	// env has more settings for the servers that start from now on.
	env []string
	// stopOtherWork ends what --busy has asked for.
	stopOtherWork func()
	// articlesPosted numbers the articles that postArticle makes.
	articlesPosted int
}

func runRound(of scenario, who contender) *figures {
	emptyStores()
	dataDir := filepath.Join(workDir, "ovation-data")
	check(os.RemoveAll(dataDir))
	s := &site{contender: who, figures: &figures{values: map[string]float64{}}}
	if s.Embedded {
		s.db = must(sql.Open("sqlite", filepath.Join(dataDir, "ovation.db?_pragma=busy_timeout(10000)")))
	} else {
		s.db = must(sql.Open("pgx", stores.near.database))
	}
	defer s.db.Close()
	s.start()
	defer s.stop()
	of.run(s)
	s.stopOtherWork()
	if flags.Smoke && s.isOvation() {
		run(s.command("verify"))
	}
	return s.figures
}

// start runs the servers, and then the other work. Only the first server gets firstArgs.
func (s *site) start(firstArgs ...string) {
	s.startServer(firstArgs...)
	for len(s.servers) < s.Servers {
		s.startServer()
	}
	s.stopOtherWork = s.startOtherWork()
}

func (s *site) stop() {
	s.stopOtherWork()
	for _, server := range s.servers {
		_, _ = server.Process.Kill(), server.Wait()
	}
	s.servers, s.addrs = nil, nil
}

func (s *site) restart(firstArgs ...string) {
	s.stop()
	s.start(firstArgs...)
}

func (s *site) startServer(args ...string) {
	if !s.isOvation() {
		args = []string{s.peer}
	}
	server := s.command(args...)
	server.Stderr = os.Stderr
	output := bufio.NewScanner(must(server.StdoutPipe()))
	check(server.Start())
	var addr string
	for addr == "" {
		if !output.Scan() {
			failf("%s did not start", s.name)
		}
		_, addr, _ = strings.Cut(output.Text(), "serving at http://")
	}
	await(s.name+" is ready", func() bool {
		status, _ := get("http://" + addr + "/readyz")
		return status == http.StatusOK
	})
	s.servers, s.addrs = append(s.servers, server), append(s.addrs, addr)
}

// command returns the contender's program with the round's stores, and every other setting at its default.
func (s *site) command(args ...string) *exec.Cmd {
	urls := stores.near
	switch {
	case s.Embedded:
		urls = storeURLs{}
	case s.Far:
		urls = farStores()
	}
	command := exec.Command(s.program(), args...)
	// The kernel ends the process even if the benchmark panics or is killed.
	command.Dir, command.SysProcAttr = workDir, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	command.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "OVATION_") }),
		"OVATION_ADDR=127.0.0.1:0", "OVATION_JWT_SECRET="+secret, "OVATION_REDIS_URL="+urls.redis, "OVATION_DATABASE_URL="+urls.database)
	command.Env = append(command.Env, s.env...)
	return command
}

// expectRows fails unless SQL has exactly so many rows in from, which is a table and a WHERE clause.
func (s *site) expectRows(want int, from string) {
	var rows int
	check(s.db.QueryRow("SELECT count(*) FROM " + from).Scan(&rows))
	if rows != want {
		failf("%d were acknowledged, and SQL has %d rows in %.200s", want, rows, from)
	}
}

// analyze does what PostgreSQL's autovacuum would have done by the time that so many rows had come in life.
// Like autovacuum, it must leave empty tables alone.
func (s *site) analyze(tables string) {
	if !s.Embedded {
		must(s.db.Exec("VACUUM ANALYZE " + tables))
		must(s.db.Exec("CHECKPOINT"))
	}
}

// await fails unless a condition comes true within a minute.
func await(what string, isTrue func() bool) {
	for deadline := time.Now().Add(time.Minute); !isTrue(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			failf("after a minute it is still not true that %s", what)
		}
	}
}
