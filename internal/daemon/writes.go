package daemon

import (
	"github.com/go-json-experiment/json"

	"evolve/contracts/fault"
	"evolve/internal/service"
	"evolve/internal/state"
	"evolve/schemas"
)

// onTarget answers a request that its path states in full.
func onTarget[Reply any](request func(service.Session, service.Target) (Reply, error)) func(*call) error {
	return func(c *call) error {
		return c.json(ask(c, func(s service.Session) (Reply, error) { return request(s, c.target()) }))
	}
}

// onRecord answers a request whose body is one record.
func onRecord[Reply any](schema string, request func(service.Session, service.Target, []byte) (Reply, error)) func(*call) error {
	return func(c *call) error {
		return c.json(withRecord(c, schema, func(text []byte) (Reply, error) {
			return ask(c, func(s service.Session) (Reply, error) { return request(s, c.target(), text) })
		}))
	}
}

func compile(c *call) error {
	return c.scan(func() error { return c.json(service.Compile(c.working, c.lender(), c.target().Run)) })
}

func register(s service.Session, t service.Target, text []byte) (service.RegisterReply, error) {
	return s.Register(t.Run, text)
}

// plan takes a request with a catalog, or one with a baseline's runs.
func plan(c *call) error {
	return c.json(withEitherRecord(c, service.PlanSchema, func(text []byte) (service.PlanReply, error) {
		return ask(c, func(s service.Session) (service.PlanReply, error) { return s.Plan(c.target().Run, text) })
	}))
}

func start(c *call) error {
	return c.json(withRecord(c, service.StartSchema, func(text []byte) (reply service.PlanReply, err error) {
		var req service.StartRequest
		if err := json.Unmarshal(text, &req); err != nil {
			return reply, schemas.Unreadable(text, err)
		}
		if err := req.Check(); err != nil {
			return reply, err
		}
		return askOrCreate(c, func(s service.Session) (service.PlanReply, error) { return s.Start(req) })
	}))
}

func openRun(c *call) error {
	return c.json(withRecord(c, state.Init.Schema, func(text []byte) (service.InitReply, error) {
		return askOrCreate(c, func(s service.Session) (service.InitReply, error) { return s.Init(text) })
	}))
}

// entry takes a request for any kind of entry that the state machine knows.
func entry(c *call) error {
	req := state.Request{Kind: c.names.kind, Run: c.target().Run}
	schema, ok := state.SchemaOf(req.Kind)
	if !ok {
		return fault.Refuse("kind-not-found", "there is no such kind of entry").WithHint("give its name in the ledger, such as lab, trial-seal or trial-result")
	}
	return c.json(withRecord(c, schema, func(text []byte) (service.EntryReply, error) {
		req.Body = text
		add := func(s service.Session) (service.EntryReply, error) { return s.Append(req) }
		if req.Run == "" {
			return askOrCreate(c, add)
		}
		return ask(c, add)
	}))
}
