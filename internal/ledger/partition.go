package ledger

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"gorm.io/gorm"

	"github.com/ovation/ovation/internal/base/coalesce"
	"github.com/ovation/ovation/internal/base/fault"
	"github.com/ovation/ovation/internal/base/random"
	"github.com/ovation/ovation/internal/ledger/journal"
	"github.com/ovation/ovation/internal/store"
)

// Installation is what all the partitions of one server share.
type Installation struct {
	// ID is in every Redis key, so that two databases can share one Redis.
	ID    string
	SQL   *store.SQL
	Redis journal.Redis
	Log   *slog.Logger
	// Metrics is this server's own, so that several can run in one process.
	Metrics *prometheus.Registry
	// CheckErased refuses a voter who has been erased. It is asked before a command is sent again, as every command for an entity with
	// records is after an erasure. Otherwise a vote that was let in before the erasure would find no earlier one, and count twice.
	CheckErased func(voterID string) error
	// OnOutdated is called by each check that finds that a later release has taken the stores over.
	OnOutdated func()
}

// Join reads the installation's id, which the first server on a database makes up.
func Join(ctx context.Context, sql *store.SQL, client journal.Redis, log *slog.Logger) (Installation, error) {
	joined := Installation{SQL: sql, Redis: client, Log: log, Metrics: prometheus.NewRegistry(), CheckErased: func(string) error { return nil }, OnOutdated: func() {}}
	err := sql.Write(ctx, func(tx *gorm.DB) error {
		if err := tx.Exec("INSERT INTO installation (only_row, id) VALUES (1, ?) ON CONFLICT DO NOTHING", random.ID()).Error; err != nil {
			return err
		}
		return tx.Raw("SELECT id FROM installation").Scan(&joined.ID).Error
	})
	return joined, err
}

// Partition is one server's side of one kind of entity, which has one journal and one checkpoint.
type Partition[T any] struct {
	in      Installation
	kind    *Kind[T]
	journal *journal.Journal
	// Commands use only the reserved connections, so no other work can leave them without one.
	reserved *store.SQL
	log      *slog.Logger
	metrics  metrics

	// These are mutexes for withLock.
	writing, changing, creating, checking chan struct{}

	// A command waits in queue for Redis, and then with its batch among the waiters for SQL.
	queue   chan *request[T]
	waiters waiters

	redis  atomic.Pointer[redisState]
	health atomic.Pointer[health]
	// checkDue asks for a check, and checked tells the archiver of one.
	checkDue, checked chan struct{}

	participants *ParticipantReader
	loads        coalesce.Group[string, map[string]bool]
	settles      coalesce.Group[[]string, map[string]*T]
	reads        coalesce.Group[struct{}, Found[T]]
}

// Open joins a partition, and makes sure that Redis follows from its checkpoint. It works once Run is running.
func Open[T any](ctx context.Context, in Installation, kind *Kind[T]) (*Partition[T], error) {
	reserved, err := in.SQL.Reserve()
	if err != nil {
		return nil, err
	}
	p := &Partition[T]{
		in: in, kind: kind, journal: journal.New(in.Redis, in.ID, kind.Name, kind.Rules), reserved: reserved, log: in.Log.With("partition", kind.Text),
		writing: make(chan struct{}, 1), changing: make(chan struct{}, 1), creating: make(chan struct{}, 1), checking: make(chan struct{}, 1),
		checkDue: make(chan struct{}, 1), checked: make(chan struct{}, 1),
		queue: make(chan *request[T], maxQueuedCommands), waiters: waiters{byID: map[string]*waiter{}},
		participants: &ParticipantReader{SQL: reserved, Find: kind.Participants},
	}
	p.redis.Store(&redisState{})
	p.metrics = newMetrics(in.Metrics, kind.Text, p.journalLength)
	if err := reserved.Write(ctx, func(tx *gorm.DB) error {
		return tx.Exec(`INSERT INTO partitions (partition_name, generation, position, entry_id) VALUES (?, '', 0, '')
			ON CONFLICT DO NOTHING`, kind.Text).Error
	}); err != nil {
		return nil, err
	}
	// A Redis that is full leaves the server unready, but it must start: its sweeps are what frees memory.
	if err := p.check(ctx); !p.redis.Load().reachable {
		return nil, err
	}
	return p, nil
}

// Run does the partition's background work until ctx ends.
func (p *Partition[T]) Run(ctx context.Context) {
	var loops sync.WaitGroup
	for _, loop := range []func(context.Context){p.sendBatches, p.archiveWhileLeased, p.checkOften, p.sweepOften} {
		loops.Go(func() { loop(ctx) })
	}
	p.journal.Listen(ctx, p.log, func(ids []string) { p.waiters.notify(nil, ids...) }, p.askForCheck)
	loops.Wait()
}

// signal wakes the reader of a channel. It never waits, since a signal that is still pending will do.
func signal(to chan struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

// withLock runs work under a mutex. Unlike a sync.Mutex, it stops waiting when ctx ends, and serves those who wait in their order.
func withLock(ctx context.Context, mutex chan struct{}, work func() error) error {
	select {
	case mutex <- struct{}{}:
		defer func() { <-mutex }()
		return work()
	case <-ctx.Done():
		return fault.Outage(ctx.Err())
	}
}
