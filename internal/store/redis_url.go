package store

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	redisTimeout = 2 * time.Second
	// RESP2 spares each command a look for push messages, which Ovation does not use.
	redisProtocol = 2
	// off is go-redis's value for "no retries" and "no redirects"; zero would mean its default.
	off = -1
	// The cluster client repeats a command whose reply was lost unless redirects are off too.
	// It then learns of a failover only by reading the cluster's layout again.
	clusterReloadInterval = time.Second

	redisForm = "redis://user:password@host:6379/0"
)

func (r *Redis) fromURL(address string) (redis.UniversalClient, error) {
	parsed, err := parseURL(address)
	if err != nil {
		return nil, err
	}
	scheme, topology, _ := strings.Cut(parsed.Scheme, "+")
	build := map[string]func(*url.URL) (redis.UniversalClient, error){"": r.single, "sentinel": r.sentinel, "cluster": r.cluster}[topology]
	if build == nil || (scheme != "redis" && scheme != "rediss" && scheme != "unix") {
		return nil, errors.New("must start with redis://, redis+sentinel:// or redis+cluster:// (rediss for TLS)")
	}
	parsed.Scheme = scheme
	if options := parsed.Query(); options.Has(policyField) {
		r.statedPolicy = strings.ToLower(strings.TrimSpace(options.Get(policyField)))
		// go-redis refuses an option that it does not know.
		options.Del(policyField)
		parsed.RawQuery = options.Encode()
	}
	client, err := build(parsed)
	if err != nil {
		return nil, unusable(parsed, err.Error())
	}
	return client, nil
}

func (r *Redis) single(address *url.URL) (redis.UniversalClient, error) {
	options, err := redis.ParseURL(address.String())
	if err != nil {
		return nil, err
	}
	return r.newClient(options), nil
}

func (r *Redis) newClient(o *redis.Options) *redis.Client {
	o.OnConnect, o.Protocol, o.ContextTimeoutEnabled = r.countConnection, redisProtocol, true
	o.MaxRetries, o.DialerRetries = off, 1
	o.DialTimeout, o.ReadTimeout = cmp.Or(o.DialTimeout, redisTimeout), cmp.Or(o.ReadTimeout, redisTimeout)
	return redis.NewClient(o)
}

func (r *Redis) sentinel(address *url.URL) (redis.UniversalClient, error) {
	o, err := redis.ParseFailoverURL(address.String())
	if err != nil {
		return nil, err
	}
	if o.MasterName == "" {
		return nil, errors.New("a Sentinel needs ?master_name=")
	}
	o.OnConnect, o.Protocol, o.ContextTimeoutEnabled = r.countConnection, redisProtocol, true
	o.MaxRetries, o.DialerRetries = off, 1
	o.DialTimeout, o.ReadTimeout = cmp.Or(o.DialTimeout, redisTimeout), cmp.Or(o.ReadTimeout, redisTimeout)
	o.ReplicaOnly, o.RouteByLatency, o.RouteRandomly = false, false, false
	return redis.NewFailoverClient(o), nil
}

func (r *Redis) cluster(address *url.URL) (redis.UniversalClient, error) {
	o, err := redis.ParseClusterURL(address.String())
	if err != nil {
		return nil, err
	}
	o.NewClient = r.newClient
	o.ContextTimeoutEnabled, o.MaxRedirects, o.ClusterStateReloadInterval = true, off, clusterReloadInterval
	o.DialTimeout, o.ReadTimeout = cmp.Or(o.DialTimeout, redisTimeout), cmp.Or(o.ReadTimeout, redisTimeout)
	o.ReadOnly, o.RouteByLatency, o.RouteRandomly = false, false, false
	return redis.NewClusterClient(o), nil
}
