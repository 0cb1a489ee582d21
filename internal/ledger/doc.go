// Package ledger keeps Redis and SQL in step, so that every vote is counted once and none is lost.
// Redis decides, SQL keeps the record, and the reply waits for SQL.
//
// # Terms
//
// An entity is an article, a poll or a coupon, and each of the three kinds has a Partition. A command is a
// vote, an unvote, a ballot or a claim. In Redis an entity has a head, with its terms and counts, and participants,
// one for each voter. The journal is a Redis stream with an entry for each batch of commands, and each entry
// names the id of the one before it. The checkpoint is the partition's row in SQL. It names the last entry that
// SQL has, and the generation: a random name that is part of every Redis key.
//
// # A command (command.go, batch.go, archive.go, waiters.go)
//
//  1. The commands that have queued go to Redis as one batch. Lua gives each a verdict, changes the heads
//     and participants, and appends an entry.
//  2. One server, the archiver, follows the journal. In each round one statement writes the next entries' records
//     and counts, and moves the checkpoint. So SQL always has a prefix of the journal.
//  3. The archiver announces the entries' ids. Only then does a server give a batch's callers their verdicts, refusals
//     too, since one may rest on a vote that could still be lost. A server that hears nothing asks SQL.
//
// The archiver has a lease in Redis, which any check takes once it has lapsed. Safety does not rest on it: a round
// writes nothing unless the checkpoint is the one that its entries follow, so two archivers only waste work.
//
// # Why a failover loses no vote (check.go, checkpoint.go)
//
// Suppose that Redis is flushed, restarted from a snapshot, or replaced by a replica that was behind.
//
//   - A vote that was acknowledged is in SQL, by step 3, and so it is safe whatever Redis has forgotten.
//   - If Redis has forgotten such a vote, it might accept that voter again. But then it has also forgotten the
//     entry that the checkpoint names, so its journal does not chain on from the checkpoint. No round commits
//     anything from it, and nothing that it decided is acknowledged. A check, of which each server makes one a
//     second, resets: it starts an empty generation, and entities load from SQL as they are needed.
//   - If Redis has forgotten only entries that SQL lacks, nobody was told of them. Their callers wait for an
//     entry's id and not its position, so another entry in its place is not mistaken for it. They are sent
//     again if the entry can never be committed, and otherwise told that the outcome is unknown.
//
// SQL's constraints are a second line. An entry that breaks one is not committed, and causes a reset.
//
// # Holds (hold.go, change.go, load.go, sweep.go)
//
// Every other change is plain Go under a hold, and so is loading an entity. A hold takes the heads of some entities
// away, appends an entry, and waits until that is committed. SQL then has all of those entities, and Lua declines their
// commands. The hold locks their rows, makes its change, commits, and releases: it installs new heads.
//
//	          hold                 commit, then release
//	cold ------------>  held  ---------------------------->  hot
//	 ^                 |   ^  <----------------------------   |
//	 |                 +---+              hold                |
//	 |         another hold takes over                        |
//	 +--------------------------------------------------------+
//	            the sweep, once it is idle and SQL has all of it
//
// A hold whose commit is unknown is never released: a second later a load takes it over, and reads SQL afresh.
// A holder that has been taken over may still be running, so two rules keep it from leaving a stale head:
//
//   - A release needs the hold's token, so only the latest hold installs anything.
//   - A hold's transaction begins with a fence: it records its entry's position for each entity, and fails if a later
//     position is there or the generation has ended. So what the latest hold reads has every earlier change that will
//     ever commit. A reset waits for the holders that are past their fence. One that fails there takes a new hold.
//
// An entity that the clock has closed is settled before any verdict or read shows it as closed: a hold
// records the close in SQL. A Redis with a slower clock then cannot open it again.
//
// # Participants (participants.go)
//
// An entity's participants are complete if it had no records when they began. Otherwise Lua declines a command whose
// participant it lacks, and the server reads that participant from SQL and sends the command again. What it read is still
// true when it arrives, because a participant that Redis lacks cannot change unnoticed:
//
//   - A command changes only a participant that Redis has, and never deletes one. Lua keeps its own over SQL's.
//   - The participants have a token. The decline names it, SQL is read after the decline, and Lua ignores what comes
//     with another token.
//   - A release marks each participant that its hold altered as unknown, and changes the token. If a hold never gets that
//     far, the one that takes it over drops all the participants.
package ledger
