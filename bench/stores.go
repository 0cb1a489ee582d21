package main

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"runtime"
	"strconv"
	"strings"
	"sync"

	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/redis/go-redis/v9"
)

const roundDatabase = "round"

// storeURLs are where a server finds Redis and the round's database. Both are empty for the embedded stores.
type storeURLs struct{ redis, database string }

// stores are the private Redis and PostgreSQL, with the benchmark's own connections to them.
var stores struct {
	near     storeURLs
	redis    *redis.Client
	postgres *sql.DB
}

// farStores leads through the proxies in delay/. The benchmark's own queries never do.
var farStores = sync.OnceValue(func() storeURLs {
	return storeURLs{delayed(stores.near.redis), delayed(stores.near.database)}
})

func delayed(storeURL string) string {
	address := must(url.Parse(storeURL))
	address.Host = startService(delayProgram, 1, address.Host)[0]
	return address.String()
}

// openStores starts the stores and prints what the figures are measured on. It refuses a PostgreSQL whose commits are not durable.
func openStores() {
	settings := startService(storesProgram, 2)
	redisURL, postgresURL := strings.TrimPrefix(settings[0], "OVATION_REDIS_URL="), strings.TrimPrefix(settings[1], "OVATION_DATABASE_URL=")
	stores.near = storeURLs{redisURL, strings.Replace(postgresURL, "/postgres?", "/"+roundDatabase+"?", 1)}
	stores.redis, stores.postgres = redis.NewClient(must(redis.ParseURL(redisURL))), must(sql.Open("pgx", postgresURL))

	var version, fsync, commit string
	const query = "SELECT split_part(current_setting('server_version'), ' ', 1), current_setting('fsync'), current_setting('synchronous_commit')"
	check(stores.postgres.QueryRow(query).Scan(&version, &fsync, &commit))
	if fsync != "on" || commit != "on" {
		failf("PostgreSQL has fsync %s and synchronous_commit %s", fsync, commit)
	}
	fmt.Printf("%d cores shared by load, servers and stores; %s %s/%s; Redis %s; PostgreSQL %s with fsync on.\n",
		runtime.NumCPU(), runtime.Version(), runtime.GOOS, runtime.GOARCH, redisInfo("Server", "redis_version"), version)
}

// emptyStores keeps a round from inheriting another's rows, vacuum or checkpoint.
func emptyStores() {
	for _, statement := range []string{"DROP DATABASE IF EXISTS " + roundDatabase + " WITH (FORCE)", "CREATE DATABASE " + roundDatabase, "CHECKPOINT"} {
		must(stores.postgres.Exec(statement))
	}
	check(stores.redis.FlushAll(context.Background()).Err())
}

func redisInfo(section, name string) string {
	return must(stores.redis.InfoMap(context.Background(), section).Result())[section][name]
}

func redisBytes() float64 { return must(strconv.ParseFloat(redisInfo("Memory", "used_memory"), 64)) }

func redisKeys() float64 { return float64(must(stores.redis.DBSize(context.Background()).Result())) }
