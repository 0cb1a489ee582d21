package kit

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"
)

// Release is the commit of a released program.
type Release string

// The releases whose stored data must open. An installation upgrades from the last.
const (
	FirstRelease Release = "42d046044c0dabadaf94c49eeda760f49391caa5"
	LastRelease  Release = "2be685891e757dba77c4dad7401afc6d2843c0b2"
)

var errNoRelease = errors.New("a release cannot be built without git and its commit, which a shallow clone lacks")

var releaseBuilds = map[Release]func() (string, error){
	FirstRelease: sync.OnceValues(FirstRelease.build),
	LastRelease:  sync.OnceValues(LastRelease.build),
}

// String returns the commit's short form.
func (r Release) String() string { return string(r[:7]) }

func (r Release) build() (string, error) {
	// From a folder below the top, git would archive only that folder.
	top, err := git("rev-parse", "--show-toplevel")
	if err != nil {
		return "", err
	}
	archive, err := git("-C", strings.TrimSpace(string(top)), "archive", "--format=zip", "-0", string(r))
	if err != nil {
		return "", err
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return "", err
	}
	source, path := filepath.Join(scratch, "release-"+r.String()), filepath.Join(scratch, "ovation-"+r.String())
	if err := os.CopyFS(source, files); err != nil {
		return "", err
	}
	if said, err := exec.Command("go", "build", "-C", source, "-buildvcs=false", "-ldflags=-w", "-o", path, ".").CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build of the release: %w: %s", err, said)
	}
	return path, nil
}

func git(args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	command := exec.Command("git", args...)
	command.Stderr = &complaint
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %w: %s", errNoRelease, err, bytes.TrimSpace(complaint.Bytes()))
	}
	return printed, nil
}

// LaunchRelease is LaunchCommit for the last release.
func (s *Site) LaunchRelease(args ...string) *Process {
	s.t.Helper()
	return s.LaunchCommit(LastRelease, args...)
}

// LaunchCommit starts a released program with the site's settings, and does not wait. It builds
// that program once, from git's history, and skips the test where the history is missing.
func (s *Site) LaunchCommit(release Release, args ...string) *Process {
	s.t.Helper()
	path, err := releaseBuilds[release]()
	if errors.Is(err, errNoRelease) {
		s.t.Skip(err)
	}
	require.NoError(s.t, err)
	command := s.Command(args...)
	command.Path, command.Args[0] = path, path
	return s.Launch(command)
}
