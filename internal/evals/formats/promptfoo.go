package formats

import (
	"cmp"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
)

// promptfoo writes one row for each test, prompt and provider: in a summary
// (versions 1 to 3, with or without an envelope) or as JSON Lines.

type promptfoo struct {
	*sheet
	j      *stream.JSON
	scorer string

	rows      stream.Batches[promptfooRow]
	columns   map[string]promptfooColumn
	providers []promptfooProvider
	firstID   string

	passes, errors int
}

func newPromptfoo(s *sheet, j *stream.JSON, opt *Options) *promptfoo {
	p := &promptfoo{
		sheet: s, j: j, scorer: opt.Scorer,
		columns: map[string]promptfooColumn{},
	}
	p.rows.Parse, p.rows.Use = p.parseRows, p.take
	return p
}

func readPromptfooRows(s *sheet, j *stream.JSON, opt *Options) error {
	p := newPromptfoo(s, j, opt)
	if err := s.lines(j, p.readRow); err != nil {
		return err
	}
	if err := p.rows.Flush(); err != nil {
		return err
	}
	return p.end()
}

func readPromptfoo(s *sheet, j *stream.JSON, opt *Options) error {
	p := newPromptfoo(s, j, opt)
	var stated struct {
		Successes scalar.Amount `json:"successes"`
		Failures  scalar.Amount `json:"failures"`
		Errors    scalar.Amount `json:"errors"`
	}
	var member func(name string) error
	member = func(name string) error {
		switch {
		case name == "results" && j.PeekKind() == '{':
			return j.Members(member)
		case name == "results":
			return j.Elements(p.readRow)
		case name == "evalId":
			return j.Decode((*stream.Text)(&s.Run))
		case name == "timestamp":
			return j.Decode(&s.When)
		case name == "config":
			return p.readConfig()
		case name == "stats":
			return j.Decode(&stated)
		}
		return j.SkipValue()
	}
	if err := s.whole(j, func() error { return j.Members(member) }); err != nil {
		return err
	}
	if err := p.rows.Flush(); err != nil {
		return err
	}
	failures := s.Len() - p.passes
	if stated.Errors.Known { // before that, errors were counted as failures
		failures -= p.errors
	}
	s.expect("successes", stated.Successes, p.passes)
	s.expect("failures", stated.Failures, failures)
	s.expect("errors", stated.Errors, p.errors)
	return p.end()
}

func (p *promptfoo) readRow() error { return p.rows.Add(p.j) }

func (p *promptfoo) take(r *promptfooRow, line int) error {
	if r.err != nil {
		return stream.Misshapen(r.err).At(p.Path, line)
	}
	if len(p.columns) > maxColumns {
		return fault.Refuse("input-too-large", "more than the limit of %d prompts and providers", maxColumns).At(p.Path, line).WithHint(splitIt)
	}
	if r.Success == nil {
		return p.Refuse(line, "is missing, so this is no row of promptfoo's").In("success")
	}
	// --repeat gives each repeat a testIdx of its own, and the rows arrive in any order.
	e := evals.Entry{
		Subject: r.about, Setting: p.column(r), Order: int64(r.TestIdx.Value), Line: line, Cached: r.cached(),
		Tokens: r.Response.Usage.Total.Nonzero(), Cost: r.Cost.Nonzero(), Seconds: r.LatencyMs.Over(1000), Reply: evals.Reply(r.Response.Output),
	}
	if r.failed() {
		p.errors++
		e.Class = evals.Classify(firstOf(r.Error, "crash"))
	} else {
		p.grade(r, &e)
	}
	if id := string(r.ID); len(id) == len("00000000-0000-0000-0000-000000000000") && (p.firstID == "" || id < p.firstID) {
		p.firstID = id
	}
	return p.Add(&e)
}

func (p *promptfoo) grade(r *promptfooRow, e *evals.Entry) {
	if *r.Success {
		p.passes++
	}
	if r.Grading != nil {
		e.Class = r.Grading.judgeTrouble()
	}
	if p.scorer != "" {
		for name := range r.NamedScores {
			p.sawScore(name)
		}
		e.Raw = r.NamedScores[p.scorer]
		return
	}
	e.Verdict, e.Raw, e.Checks = evals.VerdictOf(*r.Success), r.Score, r.checks
	if !r.Score.Known {
		e.Score = e.Verdict.Score()
	}
}

func (p *promptfoo) end() error {
	if _, err := p.chooseScore(p.scorer); err != nil {
		return err
	}
	// JSON Lines has no evalId, but the ids of the rows are the same in both forms.
	p.Run = cmp.Or(p.firstID, p.Run)
	p.nameModels()
	p.nameArms()
	return nil
}
