package report

import (
	"fmt"
	"slices"

	"evolve/contracts"
	"evolve/internal/evals/compare"
	"evolve/internal/evals/history"
)

// HistoryJSON is a history of results, for scripts.
type HistoryJSON struct {
	Document string `json:"document"`
	Status   string `json:"status"`
	history.History
	Warnings         []string              `json:"warnings"`
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
}

// NewHistoryJSON returns the JSON form of a history.
func NewHistoryJSON(h history.History, warnings []string) HistoryJSON {
	return HistoryJSON{Document: Mark, Status: "REPORTED", History: h, Warnings: warnings}
}

// History explains how a skill's results moved over its versions, and what is left
// to fix. subject says whose results they are. The warnings are from reading them.
func History(h history.History, subject string, warnings ...string) Document {
	top := historyBanner(h)
	top.subject = name(subject)
	body := []block{top, slices.Concat(stepItems(h), breakItems(h), readingWarnings(warnings))}
	if len(h.Versions) > 1 {
		body = append(body, trend(h))
	}
	body = slices.Concat(body, checkSections(h), []block{versionSection(h.Versions)})
	footer := []block{aside(say("A look back at results that exist, not a decision. %v", noAuthority()))}
	if h.Looks > 0 {
		footer = slices.Insert(footer, 0, block(aside(say(
			"A step is a rise or fall that is more than noise. If nothing had changed, chance would show one at most %v, allowing for the %v looked at.",
			often(h.Alpha), count(h.Looks, "comparison")))))
	}
	return Document{title: say("Eval scores of %v, over %v", name(subject), count(len(h.Versions), "version")), body: body, footer: footer}
}

func historyBanner(h history.History) banner {
	measured := slices.DeleteFunc(slices.Clone(h.Versions), func(v history.Version) bool { return v.Mean == nil })
	oldest, newest := measured[0], measured[len(measured)-1]
	if len(measured) == 1 {
		return banner{tone: neutral, verdict: "One version so far", summary: say("%v scores %v of 100, on %v.%v",
			name(newest.Name), outOf100(newest.Mean), count(newest.Cases, "case"), againstNone(newest))}
	}
	rises := 0
	for _, step := range h.Steps {
		if step.Verdict == compare.Better {
			rises++
		}
	}
	b, falls := banner{tone: neutral}, len(h.Steps)-rises
	meaning := "No rise or fall stands out from the noise between runs; more cases or repeats could show a smaller one."
	if len(h.Steps) > 0 {
		b.tone, meaning = toneOf(falls == 0), "Besides the steps below, no move stands out from the noise between runs."
	}
	switch {
	case rises > 0 && falls > 0:
		b.tone, b.verdict = unclear, count(rises, "real gain")+", "+count(falls, "real fall")
	case rises > 0:
		b.verdict = count(rises, "real gain")
	case falls > 0:
		b.verdict = count(falls, "real fall")
	default:
		b.verdict = "No clear change"
	}
	yardstick := ""
	if slices.ContainsFunc(measured, yardstickChanged) {
		yardstick = ", but the cases or the model changed on the way"
	}
	b.summary = say("Over %v, the score went from %v to %v of 100%v.%v %v",
		count(len(h.Versions), "version"), outOf100(oldest.Mean), outOf100(newest.Mean), yardstick, againstNone(newest), meaning)
	return b
}

func againstNone(v history.Version) string {
	if v.Without == nil {
		return ""
	}
	return " Without the skill it is " + outOf100(v.Without) + "."
}

// outOf100 spells a score in points, or nothing if it is unknown.
func outOf100(score *float64) string {
	if score == nil {
		return ""
	}
	return fmt.Sprintf("%.1f", 100**score)
}

func stepItems(h history.History) (items list) {
	side := func(ends [2]string) line {
		if ends[0] == ends[1] {
			return say("version %v", name(ends[0]))
		}
		return say("versions %v to %v", name(ends[0]), name(ends[1]))
	}
	for _, step := range h.Steps {
		pace := ""
		if step.End > step.Start+1 {
			pace = ", spread over " + count(step.End-step.Start, "version")
		}
		items = append(items, item{toneOf(step.Verdict == compare.Better), say("%v from %v to %v: %v points%v. %v rose and %v fell, comparing %v with %v.",
			step.Verdict, name(step.From), name(step.To), points(step.Gain), pace,
			count(step.Wins, "case"), number(step.Losses), side(step.After), side(step.Before))})
	}
	return items
}

// breakItems says where runs are missing or the yardstick changed, and what was compared across that.
func breakItems(h history.History) (items list) {
	for _, v := range h.Versions {
		if missing := v.Lost + v.Unscored; v.Mean != nil && missing > 0 {
			items = append(items, item{unclear, say("In %v, %v of %v have no score; its mean is of the rest.",
				name(v.Name), number(missing), count(missing+v.Runs, "run"))})
		}
		var changes []line
		for i, n := range []int{v.Suite.Added, v.Suite.Removed, v.Suite.Rewritten, v.Suite.Rechecked} {
			if n > 0 {
				changes = append(changes, say("%v %v", count(n, "case"), []string{"added", "removed", "rewritten", "with other checks"}[i]))
			}
		}
		if v.ModelChanged {
			changes = append(changes, say("the model became %v", names(v.Models)))
		}
		switch {
		case v.Mean == nil:
			items = append(items, item{unclear, say("%v measured nothing: none of its runs was scored without an error.", name(v.Name))})
		case len(changes) > 0 && v.Change == nil:
			items = append(items, item{unclear, say("In %v, %v. That leaves nothing to compare with the version before.", name(v.Name), join(changes, ", "))})
		case len(changes) > 0:
			items = append(items, item{unclear, say("In %v, %v. On what it shares with the version before (%v), the score moved by %v points.",
				name(v.Name), join(changes, ", "), count(v.Shared, "case"), points(*v.Change))})
		}
	}
	return items
}
