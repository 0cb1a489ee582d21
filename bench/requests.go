package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ovation/ovation/bench/load"
)

// admin runs an operation as an admin and returns its data. An error or a refusal fails it.
func (s *server) admin(ctx context.Context, query string, variables map[string]any) (gjson.Result, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+s.addr+"/graphql", bytes.NewReader(operation(query, variables)))
	if err != nil {
		return gjson.Result{}, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + s.rig.admin()}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	reply := gjson.ParseBytes(body)
	if err == nil && (!reply.Get("data").IsObject() || reply.Get("errors").Exists() || reply.Get("data.*.userErrors.0").Exists()) {
		err = fmt.Errorf("%s got %s", query, body)
	}
	return reply.Get("data"), err
}

// expectRows fails unless SQL has exactly want rows in from, which is a table and a WHERE clause.
func (s *server) expectRows(ctx context.Context, want int, from string, args ...any) error {
	var rows int
	if err := s.db.QueryRowContext(ctx, "SELECT count(*) FROM "+from, args...).Scan(&rows); err != nil {
		return err
	}
	if rows != want {
		return fmt.Errorf("%d were acknowledged, and SQL has %d rows in %.100s", want, rows, from)
	}
	return nil
}

func operation(query string, variables map[string]any) []byte {
	body, err := json.Marshal(map[string]any{"query": query, "variables": variables})
	if err != nil {
		panic(err)
	}
	return body
}

// run sends a plan's requests, and fails unless every one is accepted.
func (s *server) run(ctx context.Context, plan load.Plan) (load.Samples, error) {
	plan.Addr, plan.Others = s.addr, s.others
	samples, err := load.Run(ctx, plan)
	if err != nil {
		return nil, err
	}
	return samples, samples.Expect(load.OK)
}

// steady is a plan that sends at a rate, on enough connections that a slow reply holds back no other request.
func steady(perSecond int, duration time.Duration) load.Plan {
	const mostConnections = 600
	return load.Plan{Connections: min(perSecond, mostConnections), Requests: max(int(duration.Seconds()*float64(perSecond)), 1), PerSecond: perSecond}
}

// timed is a plan that sends as fast as it can for a while.
func timed(connections int, duration time.Duration) load.Plan {
	return load.Plan{Connections: connections, Requests: int(duration.Seconds() * maxRate), Duration: duration}
}
