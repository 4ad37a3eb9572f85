package daemon

import (
	"cmp"
	"strconv"

	"evolve/internal/cli"
	"evolve/internal/report"
	"evolve/internal/service"
	"evolve/internal/service/audit"
	"evolve/internal/store"
	"evolve/ledger"
)

type healthReply struct {
	Status      string `json:"status"`
	Version     string `json:"runtime_version"`
	StateRoot   string `json:"state_root"`
	Entries     int64  `json:"entries"`
	Connections int64  `json:"connections"`
	service.Shadow
}

// health takes no lock, so it answers however long the queue is.
func health(c *call) (err error) {
	reply := healthReply{Status: "READY", Version: cli.Version(), StateRoot: c.opts.Store.Root, Connections: c.door.open.Load()}
	reply.Entries, err = service.CountEntries(c.working, reply.StateRoot)
	return c.json(reply, err)
}

func status(c *call) error {
	run := c.target().Run
	reply, err := ask(c, func(s service.Session) (service.StatusReply, error) { return s.Status(run) })
	return c.json(service.StatusOrEmpty(run, c.opts.Spell, reply, err))
}

func log(c *call) error {
	return c.scan(func() error {
		log, err := store.OpenLog(c.r.Context(), c.opts.Store.Root)
		if err != nil {
			return err
		}
		defer log.Close()
		return service.WriteLog(c.r.Context(), c, log, c.target().Run)
	})
}

func validate(c *call) error {
	chainOnly, err := strconv.ParseBool(cmp.Or(c.r.URL.Query().Get("chain_only"), "false"))
	if err != nil {
		return cli.Usage("chain_only takes true or false")
	}
	return c.replay(service.Validation{Run: c.target().Run, ChainOnly: chainOnly})
}

// validateAgainst proves that the ledger extends the checkpoint in the body.
func validateAgainst(c *call) error {
	text, err := c.text(ledger.MaxCheckpoint)
	if err != nil {
		return err
	}
	pins, err := audit.PinCheckpoint(text)
	if err != nil {
		return err
	}
	return c.replay(service.Validation{Pins: pins})
}

func (c *call) replay(v service.Validation) error {
	v.Root = c.opts.Store.Root
	return c.scan(func() error { return c.json(service.Validate(c.r.Context(), v)) })
}

func checkpoint(c *call) error {
	return c.scan(func() error {
		signer := audit.Signer{Store: c.opts.Store, Key: c.opts.SigningKey}
		signed, err := signer.Checkpoint(c.r.Context(), "")
		return c.json(service.Checkpointed(signed), err)
	})
}

func explain(c *call) error {
	target := c.target()
	run, err := ask(c, func(s service.Session) (report.Run, error) { return s.Report(target) })
	if err != nil {
		return err
	}
	format := cmp.Or(c.r.URL.Query().Get("format"), "json")
	if format == "json" {
		return c.json(run.JSON(), nil)
	}
	doc := run.Document(target.Candidate)
	medium, ok := map[string]struct {
		mime string
		draw func() string
	}{"text": {"text/plain", doc.Text}, "markdown": {"text/markdown", doc.Markdown}, "html": {"text/html", doc.HTML}}[format]
	if !ok {
		return cli.Usage("format takes json, text, markdown or html")
	}
	c.w.Header().Set("Content-Type", medium.mime+"; charset=utf-8")
	return c.send([]byte(medium.draw()))
}
