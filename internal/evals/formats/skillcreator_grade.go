package formats

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
)

// A grading.json or benchmark.json is mostly written by a model, which finds its
// own words. These are the ones that it is seen to use.
var (
	checksKeys = []string{
		"expectations", "assertion_results", "assertions", "assertion_details", "expectation_results",
		"checks", "criteria", "grades", "results",
	}
	checkNameKeys = []string{"text", "expectation", "assertion", "check", "criterion", "description", "name", "id"}
	verdictKeys   = []string{"passed", "pass", "met", "success", "correct", "verdict", "result", "status", "grade"}
	passedKeys    = []string{"passed", "pass", "assertions_passed", "passed_assertions", "passed_count", "pass_count"}
	totalKeys     = []string{"total", "assertions_total", "total_assertions", "total_count"}
	rateKeys      = []string{"pass_rate", "passRate", "score"}
)

// A grade is what a file says of how one run fared.
type grade struct {
	list    *node // of the checks; nil if none has a verdict
	checks  []evals.Check
	counted scalar.Share // from their verdicts
	stated  scalar.Share // the count in its summary
	rate    string       // a score, where there is no count
}

func (g grade) known() bool { return g.counted.Known() || g.stated.Known() || g.rate != "" }

// disputed reports whether the summary contradicts the checks.
func (g grade) disputed() bool { return g.counted.Known() && g.stated.Known() && g.counted != g.stated }

// gradeOf reads a run, its checks on their own, or a bare score.
func gradeOf(run *node, arm string) (g grade) {
	switch {
	case run.isScalar():
		g.rate = rateIn(run.text)
	case run.isList() && len(run.inside) > 0 && run.inside[0].isObject():
		g.count(run, arm)
	}
	for _, part := range []*node{run.object("summary"), run.object("result"), run.object("grading"), run} {
		if !part.isObject() {
			continue
		}
		if g.list == nil {
			part.find(func(list *node) bool { return g.count(list, arm) }, checksKeys...)
		}
		g.stated = cmp.Or(g.stated, countIn(part))
		// With a total of 0, the rate is what the aggregator writes for one that is missing.
		if part.number(totalKeys...) != scalar.AmountOf(0) {
			g.rate = cmp.Or(g.rate, rateIn(part.word(rateKeys...)))
		}
	}
	if _, isVerdict := scalar.ParseBool(run.word(verdictKeys...)); isVerdict {
		g.rate = cmp.Or(g.rate, run.word(verdictKeys...))
	}
	return g
}

func rateIn(text string) string {
	var e evals.Entry
	if scalar.Blank(text) || !readScore(&e, text) {
		return ""
	}
	return text
}

func countIn(n *node) scalar.Share {
	passed, total := n.number(passedKeys...), n.number(totalKeys...)
	if failed := n.number("failed", "fail"); failed.Known {
		total = total.Or(passed.Plus(failed))
	}
	if most := n.number("max_score", "max"); most.Known && !passed.Known {
		passed, total = n.number("score"), most
	}
	if !passed.Known || total.Value < 1 || total.Value > math.MaxInt32 || total.Value != math.Trunc(total.Value) {
		return scalar.Share{}
	}
	return scalar.Share{Part: passed.Value, Whole: int32(total.Value)}
}

// count takes the checks from a list of them, or an object that has them by name,
// and reports whether any has a clear verdict. One such as "partial" is no pass.
func (g *grade) count(list *node, arm string) bool {
	if listsRuns(list) || countIn(list).Known() || list.word(rateKeys...) != "" {
		return false
	}
	checks := make([]evals.Check, 0, len(list.inside))
	var counted scalar.Share
	anyClear, named := false, true
	for i := range list.inside {
		item := &list.inside[i]
		score, ok := scalar.ParseScore(verdictIn(item, arm))
		if ok && !score.Known() {
			continue
		}
		passed := ok && score.Part == float64(score.Whole)
		name := cmp.Or(item.key, item.word(checkNameKeys...))
		checks = append(checks, evals.Check{Name: name, Verdict: evals.VerdictOf(passed)})
		counted.Part += scalar.PassOrFail(passed).Part
		counted.Whole++
		anyClear = anyClear || ok
		named = named && name != ""
	}
	if !anyClear {
		return false
	}
	g.list, g.counted = list, counted
	if named {
		g.checks = checks
	}
	return true
}

// verdictIn returns a check's verdict, which may be given for each arm.
func verdictIn(check *node, arm string) string {
	if own := check.find(anyNode, arm); own != nil {
		check = own
	}
	verdict := cmp.Or(check.word(verdictKeys...), check.text)
	if check.key == "" && check.kind == '"' { // a check's words, with no verdict
		return ""
	}
	return strings.TrimSpace(verdict)
}

// score gives e the grade. The checks outrank the summary.
func (g grade) score(e *evals.Entry) {
	e.Score = cmp.Or(g.counted, g.stated)
	e.Checks, e.Counted = g.checks, e.Score.Known()
	if !e.Counted {
		readScore(e, g.rate)
	}
}

// describeRun fills in what e lacks from a run, or a file beside it.
func describeRun(e *evals.Entry, run *node) {
	metrics := run.object("execution_metrics")
	parts := []*node{run, run.object("result"), run.object("timing"), run.object("usage"), run.object("metrics"), metrics.object("token_counts")}
	for _, part := range slices.DeleteFunc(parts, func(part *node) bool { return part == nil }) {
		// Not "tokens", where the aggregator puts a count of characters if it has no other.
		inAndOut := part.number("input_tokens").Plus(part.number("output_tokens"))
		e.Tokens = e.Tokens.Or(part.number("total_tokens").Nonzero()).Or(inAndOut.Nonzero())
		// Not total_duration_seconds, which may include the grader's time.
		seconds := part.number("executor_duration_seconds", "time_seconds", "duration_seconds", "elapsed_seconds")
		e.Seconds = e.Seconds.Or(part.number("duration_ms").Nonzero().Over(1000)).Or(seconds.Nonzero())
		e.Cost = e.Cost.Or(part.number("cost_usd", "total_cost_usd").Nonzero())
	}
	e.Model = cmp.Or(e.Model, modelIn(run))
	e.When = cmp.Or(e.When, momentIn(run, "start_time", "started_at", "executor_start"))
	e.Reply = cmp.Or(e.Reply, evals.ReplyOf([]byte(run.word("raw_output", "output", "response"))))
	e.Class = cmp.Or(e.Class, classOf(run.word("error")))
}

func modelIn(n *node) string {
	model := n.word("executor_model", "model")
	if strings.HasPrefix(model, "<") || model == "unknown" { // "<model-name>"
		return ""
	}
	return model
}

func momentIn(n *node, keys ...string) scalar.Moment {
	if when, ok := scalar.ParseMoment(n.word(keys...)); ok {
		return when
	}
	return scalar.Moment{}
}
