package main

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/service"
	"evolve/internal/text/plain"
)

// ingestOutput prints what becomes of a batch.
type ingestOutput struct {
	service.IngestReply
	service.Footer
	Receipts []jsontext.Value `json:"receipts,omitempty"` // under --dry-run

	env    *cli.Env
	dryRun bool
	last   *fault.Error // of the refusals
}

// refuse names a refused receipt. Once a whole run is shut, saying so once is enough.
func (o *ingestOutput) refuse(f *fault.Error) {
	o.Refuse(f)
	repeated := o.last != nil && o.last.Code == f.Code
	if shut := f.Code == "decision-final" || f.Code == "evidence-limit"; !o.env.JSON && (!repeated || !shut) {
		shown := *f
		if repeated && o.last.Hint == f.Hint {
			shown.Hint = ""
		}
		o.env.PrintError("evolve", &shown)
	}
	o.last = f
}

func (o *ingestOutput) wouldStore(canonical []byte) {
	if o.env.JSON {
		o.Receipts = append(o.Receipts, bytes.Clone(canonical))
	} else {
		o.env.Printf("%s\n", canonical)
	}
}

// end prints the summary, and returns what the command should.
func (o *ingestOutput) end(failure error) error {
	if failure != nil {
		if o.Ingested > 0 && !o.dryRun {
			o.env.Notef("%s stored before this; sending them again is safe", plain.Count(o.Ingested, "receipt"))
		}
		return failure
	}
	if o.Total() > 1 || o.Refused == 0 {
		if err := o.print(); err != nil {
			return err
		}
	}
	switch {
	case o.First == nil:
		return nil
	case o.env.JSON:
		return o.First
	}
	return cli.Silent(fault.Refused)
}

func (o *ingestOutput) print() error {
	const counts = "%s; %d there already, %d refused"
	if o.dryRun {
		o.Status, o.NextSteps = "DRY_RUN", nil
		if !o.env.JSON {
			o.env.Notef("nothing was stored; this would add "+counts, plain.Count(o.Ingested, "receipt"), o.Duplicates, o.Refused)
			return nil
		}
	}
	return show(o.env, o, o.Footer, func() {
		o.env.Printf("Added to %s: "+counts+".\n", o.RunID, plain.Count(o.Ingested, "receipt"), o.Duplicates, o.Refused)
	})
}
