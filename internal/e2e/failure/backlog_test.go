//go:build unix && !race

package failure

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// backlog is what a partition's journal has and SQL lacks.
type backlog struct{ commands, fullBatches int }

// entrySizes returns the number of commands in each entry from a position on, and spares the test their text.
const entrySizes = `
local sizes = {}
for _, entry in ipairs(redis.call('XRANGE', KEYS[1], ARGV[1], '+')) do
  for i = 1, #entry[2], 2 do
    if entry[2][i] == 'effects' then sizes[#sizes + 1] = #cjson.decode(entry[2][i + 1]) end
  end
end
return sizes`

// backlog reads the journal itself, since the servers' histogram cannot tell a full batch from one that is half full.
func (r *trial) backlog(kind entity, archived checkpoint) (found backlog) {
	var installation string
	r.site.Scan(&installation, "SELECT id FROM installation")
	journal := fmt.Sprintf("ovation:{%s:%s}:%s:journal", installation, kind, archived.generation)
	sizes, err := r.redisDo(r.master, "EVAL", entrySizes, 1, journal, archived.position+1).Int64Slice()
	require.NoError(r.t, err)
	for _, size := range sizes {
		found.commands += int(size)
		if size == fullBatch {
			found.fullBatches++
		}
	}
	return found
}

type checkpoint struct {
	generation string
	position   int64
}

// lockCheckpoint keeps every server from archiving a partition until unlockCheckpoint.
func (r *trial) lockCheckpoint(kind entity) (locked checkpoint) {
	conn, err := pgx.Connect(r.t.Context(), r.site.Settings.DatabaseURL)
	require.NoError(r.t, err)
	r.checkpointLock = conn
	_, err = conn.Exec(r.t.Context(), "BEGIN")
	require.NoError(r.t, err)
	require.NoError(r.t, conn.QueryRow(r.t.Context(), "SELECT generation, position FROM partitions WHERE partition_name = $1 FOR UPDATE",
		string(kind)).Scan(&locked.generation, &locked.position))
	return locked
}

// unlockCheckpoint is called as soon as a fault is in place. It reports whether a burst was waiting.
func (r *trial) unlockCheckpoint() bool {
	conn := r.checkpointLock
	if r.checkpointLock = nil; conn != nil {
		assert.NoError(r.t, conn.Close(context.Background()))
	}
	return conn != nil
}
