package kit

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ovation/ovation/internal/e2e/kit/private"
	"github.com/ovation/ovation/internal/identity"
)

var (
	servingAt = regexp.MustCompile(`serving at (\S+)\n`)

	build = sync.OnceValues(func() (string, error) {
		path := filepath.Join(scratch, "ovation")
		if said, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", path, "github.com/ovation/ovation").CombinedOutput(); err != nil {
			return "", fmt.Errorf("go build: %w: %s", err, said)
		}
		return path, nil
	})
)

// Binary returns the path of the ovation program, which it builds once.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	require.NoError(t, err)
	return path
}

// Process is the ovation program, running.
type Process struct {
	*private.Child
	// Endpoint is set by Spawn and AwaitReady.
	*Endpoint

	site           *Site
	stdout, stderr output
}

// Result is how a process ended.
type Result struct {
	Status         int
	Stdout, Stderr string
}

// Command returns the program with the site's settings in its environment. To override one, append to Env.
func (s *Site) Command(args ...string) *exec.Cmd {
	s.t.Helper()
	command := exec.Command(Binary(s.t), args...)
	command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "OVATION_") })
	for field, value := range reflect.ValueOf(s.Settings).Fields() {
		text := fmt.Sprint(value.Interface())
		if list, ok := value.Interface().([]string); ok {
			text = strings.Join(list, ",")
		}
		command.Env = append(command.Env, field.Tag.Get("env")+"="+text)
	}
	return command
}

// Launch starts a Command and does not wait. The test's end kills it.
func (s *Site) Launch(command *exec.Cmd) *Process {
	s.t.Helper()
	p := &Process{site: s}
	command.Stdout, command.Stderr = &p.stdout, &p.stderr
	var err error
	p.Child, err = private.StartChild(command)
	require.NoError(s.t, err)
	s.t.Cleanup(func() {
		p.Kill()
		if s.t.Failed() {
			s.t.Logf("standard error of %v:\n%s", command.Args, p.Log())
		}
	})
	return p
}

// Run runs a command to its end.
func (s *Site) Run(args ...string) Result {
	s.t.Helper()
	return s.Launch(s.Command(args...)).Result()
}

// Spawn starts a server in a process of its own and waits until it is ready.
func (s *Site) Spawn(args ...string) *Process {
	s.t.Helper()
	return s.Launch(s.Command(args...)).AwaitReady()
}

// AwaitReady waits until a launched server is ready, and returns it.
func (p *Process) AwaitReady() *Process {
	t := p.site.t
	t.Helper()
	Eventually(t, "the server listens", func() bool {
		select {
		case <-p.Exited:
			require.FailNow(t, "the server exited", p.Log())
		default:
		}
		return servingAt.MatchString(p.stdout.String())
	})
	authority, err := identity.New(identity.Config{Secret: []byte(p.site.Settings.JWTSecret)})
	require.NoError(t, err)
	p.Endpoint = newEndpoint(t, servingAt.FindStringSubmatch(p.stdout.String())[1], authority)
	Eventually(t, "the server is ready", func() bool { return p.Fetch("/readyz").Status == http.StatusOK })
	return p
}

// Kill is kill -9.
func (p *Process) Kill() { p.End(os.Kill) }

// Printed returns what the process has written to standard output.
func (p *Process) Printed() string { return p.stdout.String() }

// Log returns what the process has written to standard error.
func (p *Process) Log() string { return p.stderr.String() }

// Result waits for the process to end.
func (p *Process) Result() Result {
	p.site.t.Helper()
	select {
	case <-p.Exited:
	case <-time.After(Timeout):
		require.FailNow(p.site.t, "the process is still running", "%v", p.Args)
	}
	return Result{Status: p.ProcessState.ExitCode(), Stdout: p.stdout.String(), Stderr: p.Log()}
}
