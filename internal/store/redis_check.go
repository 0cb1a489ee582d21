package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
)

// oldestRedis is the first version with XTRIM MINID, by which the journal is trimmed.
var oldestRedis = []int{6, 2}

// safePolicies never evict a key that has no TTL, and none of Ovation's has one. They are listed because
// hosts add policies of their own, and a name proves nothing: Upstash's optimistic-volatile evicts any key.
var safePolicies = []string{"noeviction", "volatile-lru", "volatile-lfu", "volatile-lrm", "volatile-random", "volatile-ttl"}

// policyField is both a field of INFO and an option of the URL.
const policyField = "maxmemory_policy"

// info is a reply to INFO. Settings are read from it because hosts disable CONFIG.
type info string

// field returns a field's value, which is empty if there is no such field.
func (i info) field(name string) string {
	for line := range strings.Lines(string(i)) {
		if value, found := strings.CutPrefix(line, name+":"); found {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// checkAtStart refuses a Redis that would answer PING and yet fail votes or lose keys.
func (r *Redis) checkAtStart(ctx context.Context) error {
	cluster, ok := r.UniversalClient.(*redis.ClusterClient)
	if !ok {
		return checkNode(ctx, r, info.checkStandsAlone, info.checkVersion, r.checkEviction)
	}
	return cluster.ForEachMaster(ctx, func(ctx context.Context, master *redis.Client) error {
		err := checkNode(ctx, master, info.checkVersion, r.checkEviction)
		// Redis 7.0 still lists a master that has failed and been replaced. If a partition's own master is down, its check says so.
		if _, unreachable := errors.AsType[net.Error](err); unreachable {
			return nil
		}
		return err
	})
}

func checkNode(ctx context.Context, node redis.Cmdable, checks ...func(info) error) error {
	reply, err := node.Info(ctx).Result()
	for i := 0; err == nil && i < len(checks); i++ {
		err = checks[i](info(reply))
	}
	return err
}

// checkStandsAlone matches the end of the field's name, which Redis begins with "redis" and Valkey with "server".
func (i info) checkStandsAlone() error {
	switch {
	case strings.Contains(string(i), "_mode:cluster"):
		return errors.New("it is a node of a cluster; start the URL with redis+cluster://")
	case strings.Contains(string(i), "_mode:sentinel"):
		return errors.New("it is a Sentinel; start the URL with redis+sentinel:// and add ?master_name=")
	}
	return nil
}

// checkVersion passes a host that hides its version. If that one cannot trim, the partitions' checks say so.
func (i info) checkVersion() error {
	version := i.field("redis_version")
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err == nil && slices.Compare([]int{major, minor}, oldestRedis) < 0 {
		return fmt.Errorf("its version is %s, and Ovation needs %d.%d or later", version, oldestRedis[0], oldestRedis[1])
	}
	return nil
}

// checkEviction goes by the URL's maxmemory_policy only if INFO shows none.
func (r *Redis) checkEviction(i info) error {
	switch policy := cmp.Or(i.field(policyField), r.statedPolicy); {
	case policy == "":
		return errors.New("its INFO shows no maxmemory_policy, so it may evict the record of who has voted; " +
			"set the policy to noeviction at its host, and say so in the URL with ?maxmemory_policy=noeviction")
	case !slices.Contains(safePolicies, policy):
		return fmt.Errorf("its maxmemory-policy is %s, which could evict the record of who has voted; set it to noeviction", policy)
	}
	return nil
}
