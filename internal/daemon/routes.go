package daemon

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/service"
	"evolve/internal/state"
)

type route struct {
	method, path string
	handle       func(*call) error
	parameters   []string // that its query may have
}

type routeTable []route

// routes is the whole API. A test holds docs/daemon.md to it.
func routes() routeTable {
	const get, post = http.MethodGet, http.MethodPost
	return routeTable{
		{get, "/v1/health", health, nil},
		{get, "/v1/status", status, nil},
		{get, "/v1/skills/{skill}/history", history, []string{"format"}},
		{get, "/v1/log", log, nil},
		{get, "/v1/validate", validate, []string{"chain_only"}},
		{post, "/v1/checkpoint", checkpoint, nil},
		{post, "/v1/checkpoint/validate", validateAgainst, nil},
		{post, "/v1/entries/{kind}", entry, nil},

		{post, "/v1/start", start, nil},
		{post, "/v1/runs", openRun, nil},
		{get, "/v1/runs/{run}/status", status, nil},
		{get, "/v1/runs/{run}/log", log, nil},
		{get, "/v1/runs/{run}/validate", validate, nil},
		{get, "/v1/runs/{run}/report", explain, []string{"format"}},
		{post, "/v1/runs/{run}/receipts", receipts, nil},
		{post, "/v1/runs/{run}/compile", compile, nil},
		{post, "/v1/runs/{run}/candidates", onRecord(state.Register.Schema, register), nil},
		{post, "/v1/runs/{run}/plans", plan, nil},
		{post, "/v1/runs/{run}/results", onRecord(state.Statement.Schema, service.Session.Record), nil},
		{post, "/v1/runs/{run}/measurements", onRecord(state.Measure.Schema, service.Session.Measure), nil},
		{post, "/v1/runs/{run}/entries/{kind}", entry, nil},

		{get, "/v1/runs/{run}/candidates/{candidate}/todo", todo, []string{"by", "max_runs", "resume"}},
		{get, "/v1/runs/{run}/candidates/{candidate}/report", explain, []string{"format"}},
		{post, "/v1/runs/{run}/candidates/{candidate}/decide", onTarget(service.Session.Decide), nil},
	}
}

// answer gives a call to its route.
func (t routeTable) answer(c *call) error {
	path := string(c.exchange.URI().PathOriginal()) // Path would resolve an escaped "/../" in a name
	for _, r := range t {
		if names, ok := r.match(path); ok {
			c.route, c.names = r.path, names
			return r.admit(c)
		}
	}
	return fault.Refuse("route-not-found", "there is no such route").WithHint("`evolve serve --help` lists the routes")
}

// pathNames are the parts of a path that a route leaves open.
type pathNames struct{ run, candidate, skill, kind string }

func (r route) match(path string) (names pathNames, ok bool) {
	ending := r.path[strings.LastIndexByte(r.path, '}')+1:] // it rules out most routes at once
	if !strings.HasSuffix(path, ending) || strings.Count(path, "/") != strings.Count(r.path, "/") {
		return names, false
	}
	for wanted := range strings.SplitSeq(r.path, "/") {
		var part string
		part, path, _ = strings.Cut(path, "/")
		part, err := url.PathUnescape(part)
		switch {
		case err != nil, part == "" && wanted != "":
			return names, false
		case wanted == "{run}":
			names.run = part
		case wanted == "{candidate}":
			names.candidate = part
		case wanted == "{skill}":
			names.skill = part
		case wanted == "{kind}":
			names.kind = part
		case part != wanted:
			return names, false
		}
	}
	return names, true
}

// admit refuses what it does not understand: a parameter that was ignored could
// turn a question into a write.
func (r route) admit(c *call) (err error) {
	if string(c.exchange.Method()) != r.method {
		c.exchange.Response.Header.Set("Allow", r.method)
		return fault.Refuse("method-not-allowed", "this route takes %s", r.method)
	}
	c.query, err = url.ParseQuery(string(c.exchange.URI().QueryString()))
	if err != nil {
		return fault.Refuse("usage", "the query is malformed")
	}
	for name := range c.query {
		if !slices.Contains(r.parameters, name) {
			return fault.Refuse("usage", "the query has a parameter that this route does not take").WithHint("the route is %s", r)
		}
	}
	return r.handle(c)
}

func (r route) String() string {
	text := r.method + " " + r.path
	if len(r.parameters) > 0 {
		text += "?" + strings.Join(r.parameters, "=&") + "="
	}
	return text
}

// Routes lists the API, a route a line.
func Routes() (lines []string) {
	for _, r := range routes() {
		lines = append(lines, r.String())
	}
	return lines
}
