// Delay is a TCP proxy on loopback that puts the store at its argument 2 ms away. It prints its address, and ends when its input does.
//
// It is a process of its own because, beside thousands of the load's goroutines, it would wait for its turn and add
// more than it was asked to.
package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"runtime"
	"sync"
	"time"
)

const (
	oneWay     = time.Millisecond
	chunkBytes = 256 << 10
	// chunksInFlight is far more than arrive during one delay, so the proxy limits no bandwidth.
	chunksInFlight = 1024
)

func main() {
	// A second thread would only spin, on processors that the server needs.
	runtime.GOMAXPROCS(1)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	fmt.Println(listener.Addr())
	go func() {
		for {
			client, err := listener.Accept()
			check(err)
			go serve(client)
		}
	}()
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func serve(client net.Conn) {
	defer client.Close()
	upstream, err := net.Dial("tcp", os.Args[1])
	check(err)
	defer upstream.Close()
	var both sync.WaitGroup
	both.Go(func() { forward(client, upstream) })
	both.Go(func() { forward(upstream, client) })
	both.Wait()
}

type chunk struct {
	data []byte
	due  time.Time
}

// forward goes on reading while earlier chunks wait, so that their delays overlap as they do on a wire.
func forward(from, to net.Conn) {
	inFlight := make(chan chunk, chunksInFlight)
	go func() {
		defer close(inFlight)
		for buffer := make([]byte, chunkBytes); ; {
			length, err := from.Read(buffer)
			if err != nil {
				return
			}
			inFlight <- chunk{due: time.Now().Add(oneWay), data: bytes.Clone(buffer[:length])}
		}
	}()
	// Closing this end also ends the other direction, which reads from it.
	defer to.Close()
	clock := newAlarm()
	defer clock.close()
	for next := range inFlight {
		clock.sleepUntil(next.due)
		// A write fails only on a broken connection. The other direction then closes this one's source.
		_, _ = to.Write(next.data)
	}
}
