package transport

import (
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
)

type cutNoted struct{ isCut bool }

func (c *cutNoted) cut() error {
	if c.isCut {
		return net.ErrClosed
	}
	c.isCut = true
	return nil
}

func TestPastTheBoundOnUnreadBytesTheSlowestReaderIsCut(t *testing.T) {
	u := &unread{holders: map[*byte]int{}}
	third := func() []byte { return make([]byte, maxUnreadBytes/3-overheadBytes) }
	quick, slowest, slow, last := &cutNoted{}, &cutNoted{}, &cutNoted{}, &cutNoted{}

	shared := third()
	sent := u.hold(quick, third(), 0)
	stuck := u.hold(slowest, third(), 0)
	u.release(sent)
	late := u.hold(slow, third(), 0)
	for range 100 {
		u.hold(&cutNoted{}, shared, 0)
	}
	assert.Zero(t, u.dropped.Load(), "a value that many wait for is in memory once")

	u.hold(last, third(), 0)
	assert.Equal(t, []bool{false, true, false, false}, []bool{quick.isCut, slowest.isCut, slow.isCut, last.isCut})
	u.release(stuck)
	u.release(late)
	u.hold(quick, third(), 0)
	assert.EqualValues(t, 1, u.dropped.Load())

	assert.Nil(t, u.hold(slow, make([]byte, 1000), 0), "one small reply is not counted")
	u.hold(slow, make([]byte, 1000), largeBytes)
	assert.EqualValues(t, 101, u.dropped.Load(), "small replies that add up count too, and all who waited for the oldest body are cut")
	assert.False(t, slow.isCut)

	for range maxUnreadBytes / 1000 {
		u.hold(slow, make([]byte, 1000), largeBytes)
	}
	assert.EqualValues(t, 104, u.dropped.Load(), "a reader with many replies is counted once")
	assert.LessOrEqual(t, u.bytes, maxUnreadBytes)
}
