package daemon

import (
	"cmp"
	"io"
	"strconv"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/cli/version"
	"evolve/internal/report"
	"evolve/internal/service"
	"evolve/internal/service/audit"
	"evolve/internal/service/signing"
	"evolve/internal/store"
	"evolve/ledger"
	"evolve/trials"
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
	reply := healthReply{Status: "READY", Version: version.String(), StateRoot: c.opts.Store.Root, Connections: c.listener.open.Load()}
	reply.Entries, err = audit.CountEntries(c.working, reply.StateRoot)
	return c.json(reply, err)
}

func status(c *call) error {
	return c.json(service.Status(c.lender(), c.opts.Spell, c.target().Run, skill.Identity{}))
}

func todo(c *call) (err error) {
	var by contracts.Actor
	if c.query.Has("by") {
		if by, err = contracts.ParseActor(c.query.Get("by")); err != nil {
			return err
		}
	}
	var budget trials.Budget
	if budget.MaxRuns, err = strconv.Atoi(cmp.Or(c.query.Get("max_runs"), "0")); err != nil || budget.MaxRuns < 0 {
		return fault.Refuse("usage", "max_runs takes a number of runs")
	}
	if budget.Resume, err = c.isOn("resume"); err != nil {
		return err
	}
	return c.json(ask(c, func(s service.Session) (service.TodoReply, error) { return s.Todo(c.target(), by, budget) }))
}

func log(c *call) error {
	return c.sendAsWritten(func(w io.Writer) error {
		return c.scan(func() error {
			log, err := store.OpenLog(c.working, c.opts.Store.Root)
			if err != nil {
				return err
			}
			defer log.Close()
			return audit.WriteLog(c.working, w, log, c.target().Run)
		})
	})
}

func validate(c *call) error {
	chainOnly, err := c.isOn("chain_only")
	if err != nil {
		return err
	}
	return c.replay(audit.Validation{Run: c.target().Run, ChainOnly: chainOnly})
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
	return c.replay(audit.Validation{Pins: pins})
}

func (c *call) replay(v audit.Validation) error {
	v.Root = c.opts.Store.Root
	return c.scan(func() error { return c.json(audit.Validate(c.working, v)) })
}

func checkpoint(c *call) error {
	return c.scan(func() error {
		signer := signing.Signer{Store: c.opts.Store, Key: c.opts.SigningKey}
		return c.json(signer.Checkpoint(c.working, ""))
	})
}

func explain(c *call) error {
	run, err := ask(c, func(s service.Session) (report.RunReport, error) { return s.Report(c.target()) })
	if err != nil {
		return err
	}
	return c.report(func() any { return run.JSON() }, run.Document)
}

func history(c *call) error {
	id := skill.Identity{Name: c.names.skill}
	reply, err := ask(c, func(s service.Session) (service.HistoryReply, error) { return s.History(id) })
	if err != nil {
		return err
	}
	return c.report(func() any { return reply }, func() report.Document { return report.Lineage(reply.Line) })
}

// report sends a report in the format that the query asks for.
func (c *call) report(value func() any, document func() report.Document) error {
	format, err := report.ParseFormat(cmp.Or(c.query.Get("format"), "json"))
	if err != nil {
		return fault.Refuse("usage", "%w", err)
	}
	if format == report.AsJSON {
		return c.json(value(), nil)
	}
	text, mediaType := document().Draw(format)
	return c.send(mediaType+"; charset=utf-8", []byte(text))
}

// isOn reads a parameter that is true or false, and false if it is left out.
func (c *call) isOn(name string) (bool, error) {
	on, err := strconv.ParseBool(cmp.Or(c.query.Get(name), "false"))
	if err != nil {
		return false, fault.Refuse("usage", "%s takes true or false", name)
	}
	return on, nil
}
