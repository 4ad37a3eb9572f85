package packages

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"evolve/internal/text/mdtext"
	"evolve/internal/text/plain"
)

// WriteReview writes the report for a reviewer, in Markdown: the coverage
// table, then each package. The gravest authored findings come first.
func (a *Audit) WriteReview(w io.Writer) {
	entries := slices.Clone(a.Entries)
	gravest := func(e *Entry) int {
		if len(e.Findings) == 0 {
			return len(severities)
		}
		return e.Findings[0].Severity.rank()
	}
	slices.SortStableFunc(entries, func(x, y *Entry) int { return cmp.Or(gravest(x)-gravest(y), strings.Compare(x.Name, y.Name)) })

	rows := [][]string{{"Package", "Type", "Static result", "Top authored finding", "Coverage and evidence limits"}}
	for _, e := range entries {
		top := a.noFindings()
		if len(e.Findings) > 0 {
			f := e.Findings[0]
			top = string(f.Severity) + ": " + mdtext.Inert(cmp.Or(f.Message, f.Criterion, f.Evidence))
		}
		rows = append(rows, []string{mdtext.Code(e.Path), cmp.Or(e.Type, "unknown"), string(e.Status()), top, strings.Join(a.limits(e), "; ")})
	}
	fmt.Fprintf(w, "# Package audit\n\n%s\n\n%s", a.summary(), mdtext.Table(rows))
	for i, path := range slices.Concat(a.Excluded, a.LeftOut) {
		if i == 0 {
			fmt.Fprint(w, "\nOut of scope:\n\n")
		}
		fmt.Fprint(w, "- ", mdtext.Code(path), "\n")
	}
	for _, e := range entries {
		fmt.Fprintf(w, "\n## %s\n\n", mdtext.Code(e.Name))
		a.writeStatic(w, e)
		a.writeAuthored(w, e)
	}
}

func (a *Audit) noFindings() string {
	if a.Reviewed {
		return "none given"
	}
	return string(NotRun)
}

// field writes one labelled line, with any details below it.
func field(w io.Writer, label, value string, details ...string) {
	fmt.Fprintln(w, strings.TrimSpace("- "+label+": "+value))
	for _, detail := range details {
		fmt.Fprintln(w, "  -", detail)
	}
}

func (a *Audit) writeStatic(w io.Writer, e *Entry) {
	scope := "static-only"
	if a.Reviewed {
		scope = strings.TrimSuffix("authored review by "+mdtext.Inert(a.Reviewer), " by ")
	}
	field(w, "Package/path/type", fmt.Sprintf("%s, %s, %s", mdtext.Code(e.Name), mdtext.Code(e.Path), cmp.Or(e.Type, "unknown")))
	field(w, "Audit scope", scope+"; "+a.Branch)
	evidence, findings := "NOT_RUN: "+mdtext.Inert(e.NotRun), []string(nil)
	if e.Record != nil {
		command := mdtext.Code("evolve-lab packages --json --path " + plain.Quote(e.Path))
		evidence = fmt.Sprintf("the record of %s, exit %d", command, min(len(e.Record.Findings), 1))
		for _, f := range e.Record.Findings {
			findings = append(findings, string(f.Severity)+": "+mdtext.Inert(f.Message))
		}
	}
	field(w, "Static evidence", evidence)
	field(w, "Report-v2 static_conformance", string(e.Status()), findings...)
	field(w, "Report-v2 live_effectiveness", string(e.live()))
	var validators []string
	for _, v := range e.Validators {
		line := strings.TrimSuffix(fmt.Sprintf("%s: %s (%s)", v.Name, v.Status, mdtext.Inert(v.Reason)), " ()")
		for _, p := range v.Problems {
			line += fmt.Sprintf("\n    - %s: %s", mdtext.Code(fmt.Sprintf("%s:%d", p.File, p.Line)), mdtext.Inert(p.Message))
		}
		validators = append(validators, line)
	}
	field(w, "Other validator evidence", "", validators...)
}

func (a *Audit) writeAuthored(w io.Writer, e *Entry) {
	section := func(label, ifNone string, details []string) {
		if len(details) > 0 {
			ifNone = ""
		}
		field(w, label, ifNone, details...)
	}
	var findings, coverage, observed []string
	for _, f := range e.Findings {
		findings = append(findings, labelled("**"+string(f.Severity)+"**",
			"criterion", f.Criterion, "finding", f.Message, "evidence", f.Evidence, "impact", f.Impact, "remedy", f.Remedy))
	}
	for _, c := range e.Coverage {
		coverage = append(coverage, labelled(c.State, "input", c.Branch, "source", c.Source, "expected", c.Expected))
	}
	for _, o := range e.Observations {
		observed = append(observed, labelled("as the reviewer states it",
			"case", o.Case, "environment", o.Environment, "artifact", o.Artifact, "result", o.Result))
	}
	section("Authored findings", a.noFindings(), findings)
	section("Branch coverage", "NOT_RUN: every branch is unmeasured", coverage)
	section("Observed behavior", "no behavior measured", observed)
	field(w, "Remaining prerequisites and evidence limits", strings.Join(a.limits(e), "; "))
}

// labelled lists under head the pairs of label and text whose text is not empty.
func labelled(head string, pairs ...string) string {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			head += "\n    - " + pair[0] + ": " + mdtext.Inert(pair[1])
		}
	}
	return head
}

// limits says what the evidence about a package does not cover.
func (a *Audit) limits(e *Entry) (limits []string) {
	if e.Record == nil {
		return []string{"not examined: " + mdtext.Inert(e.NotRun)}
	}
	for _, v := range e.Validators {
		if v.Status != Pass {
			limits = append(limits, fmt.Sprintf("%s validator %s", v.Name, v.Status))
		}
	}
	if !a.Reviewed {
		limits = append(limits, "no authored review")
	}
	if n := len(slices.DeleteFunc(slices.Clone(e.Coverage), func(c Coverage) bool { return c.State == "exercised" })); n > 0 {
		limits = append(limits, fmt.Sprintf("%d of %d branches not exercised", n, len(e.Coverage)))
	}
	return append(limits, strings.Join(e.Record.Live.Dimensions, " and ")+" not measured")
}
