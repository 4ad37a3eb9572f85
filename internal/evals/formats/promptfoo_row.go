package formats

import (
	"bytes"
	"cmp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
)

type promptfooRow struct {
	ID        stream.Text   `json:"id"`
	TestIdx   scalar.Amount `json:"testIdx"`
	PromptIdx stream.Text   `json:"promptIdx"`
	Provider  struct {
		ID     stream.Text `json:"id"`
		Label  stream.Text `json:"label"`
		Config struct {
			Model stream.Text `json:"model"`
		} `json:"config"`
	} `json:"provider"`
	Prompt struct {
		Label   stream.Text `json:"label"`
		Display stream.Text `json:"display"`
	} `json:"prompt"`
	Vars     jsontext.Value `json:"vars"`
	TestCase struct {
		Description stream.Text    `json:"description"`
		Vars        jsontext.Value `json:"vars"`
		Assert      jsontext.Value `json:"assert"`
		Metadata    struct {
			ID stream.Text `json:"testCaseId"`
		} `json:"metadata"`
	} `json:"testCase"`
	Success       *bool                    `json:"success"`
	Score         scalar.Amount            `json:"score"`
	NamedScores   map[string]scalar.Amount `json:"namedScores"`
	FailureReason scalar.Amount            `json:"failureReason"`
	Error         stream.Text              `json:"error"`
	Grading       *promptfooGrading        `json:"gradingResult"`
	LatencyMs     scalar.Amount            `json:"latencyMs"`
	Cost          scalar.Amount            `json:"cost"`
	Response      struct {
		Output replyText `json:"output"`
		Cached *bool     `json:"cached"`
		Usage  struct {
			Total  scalar.Amount `json:"total"`
			Cached scalar.Amount `json:"cached"`
		} `json:"tokenUsage"`
	} `json:"response"`

	about  evals.Subject
	checks []evals.Check
	err    error
}

// promptfooError is the failureReason of a run that went wrong.
const promptfooError = 2

// failed reports whether the run itself went wrong. The error field alone does
// not say so, since it also holds the message of a failed assertion.
func (r *promptfooRow) failed() bool {
	if r.FailureReason.Value != 0 || *r.Success {
		return r.FailureReason.Value == promptfooError
	}
	version1 := !r.Score.Known && r.Response.Output != 0 // which has no gradingResult at all
	return r.Error != "" && r.Grading == nil && !version1
}

func (r *promptfooRow) cached() bool {
	usage := r.Response.Usage
	if r.Response.Cached == nil { // a provider's prompt cache never covers the reply too
		return usage.Cached.Value > 0 && usage.Cached.Value >= usage.Total.Value
	}
	return *r.Response.Cached
}

// parseRows does the work that one row needs no other for.
func (p *promptfoo) parseRows(values [][]byte, rows []promptfooRow) {
	var last *promptfooRow
	known := promptfooChecks{}
	for i, value := range values {
		r := &rows[i]
		r.err = stream.Unmarshal(value, r)
		if r.err != nil {
			continue
		}
		if r.Grading != nil {
			r.checks = r.checksOf(p.sheet, known)
		}
		test := &r.TestCase
		if len(test.Vars) == 0 { // before version 3
			test.Vars = r.Vars
		}
		if last != nil && last.sameCase(r) { // a case's rows come together
			r.about = last.about
		} else {
			r.about, last = r.subject(), r
		}
	}
}

func (r *promptfooRow) sameCase(other *promptfooRow) bool {
	a, b := &r.TestCase, &other.TestCase
	return a.Description == b.Description && a.Metadata == b.Metadata && bytes.Equal(a.Vars, b.Vars) && bytes.Equal(a.Assert, b.Assert)
}

// ownVars leaves out the variables that promptfoo adds as it runs. They would
// make a case of each repeat.
func ownVars(vars jsontext.Value) jsontext.Value {
	var byName map[string]jsontext.Value
	if !bytes.Contains(vars, []byte(`"__`)) || stream.Unmarshal(vars, &byName) != nil {
		return vars
	}
	for _, name := range []string{"__evalId", "__evalStepId", "__repeatIndex"} {
		delete(byName, name)
	}
	own, _ := json.Marshal(byName, stream.Lenient) // it was just read
	return own
}

var plainVars = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`":`, "=", `,"`, ", ", `\n`, " ", `\"`, "'", `"`, "")
})

// subject knows a case by its id if the user gave one, else by what it asks and checks.
func (r *promptfooRow) subject() evals.Subject {
	test := &r.TestCase
	c := promptfooCase(string(test.Description), canonical(ownVars(test.Vars)), canonical(test.Assert))
	if test.Metadata.ID != "" {
		c.Name, c.Label = string(test.Metadata.ID), string(test.Description)
	}
	return c
}

// promptfooCase names a case by all that tells it from the others in its file. What it
// asks is its variables, so that it is still known after a change to its assertions.
func promptfooCase(description, vars, assertions string) evals.Subject {
	all := evals.FingerprintOf(scalar.Tidy(description), vars, assertions)
	c := evals.Subject{Name: all.CaseID(), Label: description, Content: contentOf(cmp.Or(vars, description))}
	if description == "" {
		c.Label = plainVars().Replace(strings.Trim(vars[:min(len(vars), 200)], "{}"))
	}
	return c
}
