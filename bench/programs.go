package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

const releaseCommit = "2be6858"

// workDir has the built programs and the embedded stores' files.
var workDir string

// A program returns the path of a binary, which it builds the first time.
type program func() string

var (
	ovationProgram = built("ovation", "..", ".")
	storesProgram  = built("runstores", "..", "./internal/e2e/kit/runstores")
	peerProgram    = built("peer", ".", "./peer")
	delayProgram   = built("delay", ".", "./delay")

	releaseProgram = sync.OnceValue(func() string {
		source := filepath.Join(workDir, "source")
		run(exec.Command("git", "-C", "..", "archive", "--prefix", "source/", "--output", source+".tar", releaseCommit))
		run(exec.Command("tar", "-C", workDir, "-xf", source+".tar"))
		return built("release", source, ".")()
	})
)

func built(name, module, pkg string) program {
	return sync.OnceValue(func() string {
		path := filepath.Join(workDir, name)
		// With -trimpath, Go's cache serves a build of the release although its source is in a new folder each time.
		run(exec.Command("go", "build", "-C", module, "-trimpath", "-buildvcs=false", "-o", path, pkg))
		return path
	})
}

// run waits for a command, and fails with its output unless it succeeds.
func run(command *exec.Cmd) {
	if said, err := command.CombinedOutput(); err != nil {
		failf("%v: %v: %.2000s", command.Args, err, said)
	}
}

// startService starts a program that ends when its input does, and so cannot outlive the benchmark.
// It returns the first lines that the program prints.
func startService(p program, lines int, args ...string) (printed []string) {
	process := exec.Command(p(), args...)
	process.Stderr = os.Stderr
	must(process.StdinPipe())
	output := bufio.NewScanner(must(process.StdoutPipe()))
	check(process.Start())
	// The wait keeps the garbage collector from closing the program's input.
	defer func() { go func() { _ = process.Wait() }() }()
	for range lines {
		if !output.Scan() {
			failf("%s did not start", process.Path)
		}
		printed = append(printed, output.Text())
	}
	return printed
}
