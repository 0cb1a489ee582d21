package main

import (
	"os"
	"path/filepath"
)

// contender is a program that serves the API, in some shape.
type contender struct {
	shape
	name    string
	program program
	// peer is the argument of the peers' program, and is empty for a build of Ovation.
	peer string
}

// contenders returns this build, and then what it is compared with.
func contenders(s scenario, in shape) []contender {
	this := contender{shape: in, name: "Ovation", program: ovationProgram}
	all, others := []contender{this}, flags.Beside
	if others == nil {
		others = s.peers
	}
	for _, name := range others {
		if name != "none" {
			all = append(all, this.variant(name))
		}
	}
	return all
}

// variant returns the contender that --beside knows by a name. It differs from c in that one respect.
func (c contender) variant(name string) contender {
	c.name = name
	switch name {
	case "centrifuge":
		// It has no stores through which several servers could share the work.
		c.shape = shape{Servers: 1}
		fallthrough
	case "batched", "plain", "noop":
		c.peer, c.program, c.Embedded = name, peerProgram, false
	case "release":
		c.program = releaseProgram
	case "one-server":
		c.Servers = 1
	case "embedded":
		c.Servers, c.Far, c.Embedded = 1, false, true
	case "idle":
		c.Busy = nil
	default:
		if _, err := os.Stat(name); err != nil || !filepath.IsAbs(name) {
			failf("--beside %s is neither a name that --help lists nor the absolute path of a file", name)
		}
		c.program = func() string { return name }
	}
	return c
}

func (c contender) isOvation() bool { return c.peer == "" }
