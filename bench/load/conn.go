package load

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http/httputil"
	"slices"
	"strconv"
	"time"
)

const (
	// replyTimeout ends a run whose server hangs.
	replyTimeout = time.Minute
	chunked      = -1
)

// conn is a keep-alive HTTP/1.1 connection that allocates nothing for a short reply.
type conn struct {
	net.Conn
	in             *bufio.Reader
	request, reply []byte
}

func dial(addr string) (*conn, error) {
	socket, err := net.Dial("tcp", addr)
	return &conn{Conn: socket, in: bufio.NewReader(socket)}, err
}

func appendPost(request []byte, token string, body []byte, header ...string) []byte {
	request = append(request, "POST /graphql HTTP/1.1\r\nHost: bench\r\nContent-Type: application/json\r\nContent-Length: "...)
	request = strconv.AppendInt(request, int64(len(body)), 10)
	if token != "" {
		request = append(append(request, "\r\nAuthorization: Bearer "...), token...)
	}
	for _, line := range header {
		request = append(append(request, "\r\n"...), line...)
	}
	return append(append(request, "\r\n\r\n"...), body...)
}

// post returns the reply's body, which is good until the next call.
func (c *conn) post(token string, body []byte) ([]byte, error) {
	_ = c.SetDeadline(time.Now().Add(replyTimeout)) // It fails only if the write would.
	c.request = appendPost(c.request[:0], token, body)
	if _, err := c.Write(c.request); err != nil {
		return nil, err
	}
	return c.readReply()
}

func (c *conn) readReply() ([]byte, error) {
	length, err := c.readHeader()
	if err != nil {
		return nil, err
	}
	if length == chunked {
		if c.reply, err = io.ReadAll(httputil.NewChunkedReader(c.in)); err == nil {
			_, err = c.readHeader() // the trailer
		}
		return c.reply, err
	}
	c.reply = slices.Grow(c.reply[:0], length)[:length]
	_, err = io.ReadFull(c.in, c.reply)
	return c.reply, err
}

// readHeader reads through the next empty line, and returns the Content-Length.
func (c *conn) readHeader() (length int, err error) {
	for length = chunked; ; {
		line, err := c.in.ReadSlice('\n')
		if err != nil || len(line) <= len("\r\n") {
			return length, err
		}
		if digits, found := bytes.CutPrefix(line, []byte("Content-Length:")); found {
			if length, err = strconv.Atoi(string(bytes.TrimSpace(digits))); err != nil {
				return 0, err
			}
		}
	}
}
