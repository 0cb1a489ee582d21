package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"
)

// GuardAgainstEviction fails if the node that holds a key has come to have a policy that could evict it.
//
// The key names a partition's current generation, and every script of the partition is given it. Redis may already have evicted
// any of the partition's keys, and a missing one would read as a voter who has not voted. So:
//   - The key is deleted, which has the partition reset and loaded from SQL.
//   - Scripts that are given it fail, as if Redis were down, until a later call finds the policy safe.
func (r *Redis) GuardAgainstEviction(ctx context.Context, key string) error {
	if r.Embedded {
		return nil
	}
	node, err := r.nodeOf(ctx, key)
	if err != nil {
		return err
	}
	reply, err := node.Info(ctx, "memory").Result()
	if err != nil {
		return err
	}
	if err := r.checkEviction(info(reply)); err != nil {
		refusal := fmt.Errorf("cannot use Redis: %w", err)
		r.evictable.Store(key, refusal)
		return errors.Join(refusal, node.Del(ctx, key).Err())
	}
	r.evictable.Delete(key)
	return nil
}

func (r *Redis) nodeOf(ctx context.Context, key string) (redis.Cmdable, error) {
	if cluster, ok := r.UniversalClient.(*redis.ClusterClient); ok {
		return cluster.MasterForKey(ctx, key)
	}
	return r.UniversalClient, nil
}

// EvalSha, with which every run of a script begins, fails for a key that GuardAgainstEviction has refused.
func (r *Redis) EvalSha(ctx context.Context, sha string, keys []string, args ...any) *redis.Cmd {
	for _, key := range keys {
		if refusal, refused := r.evictable.Load(key); refused {
			return redis.NewCmdResult(nil, refusal.(error))
		}
	}
	return r.UniversalClient.EvalSha(ctx, sha, keys, args...)
}
