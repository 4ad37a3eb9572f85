package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"evolve/internal/text/plain"
	"evolve/trials"
	"evolve/trials/stats"
)

// Tally spells a vote: "won 9 of 10 cases, lost none".
func Tally(v stats.Vote) string {
	spell := func(n int) string {
		if n == 0 {
			return "none"
		}
		return number(n)
	}
	return fmt.Sprintf("won %s of %s, lost %s", spell(v.Wins), count(v.Cases(), "case"), spell(v.Losses))
}

// Chance spells a p-value: "chance does that once in 512".
func Chance(p stats.Ratio) string { return "chance does that " + often(p) }

func often(p stats.Ratio) string {
	odds := 1 / p.Float()
	switch {
	case odds > 1e6:
		return "less than once in a million"
	case odds < 4:
		return fmt.Sprintf("%.0f%% of the time", 100/odds)
	case strings.HasPrefix(p.String(), "1/"):
		return "once in " + number(int(math.Round(odds)))
	case odds < 100: // near a bar, the decimal tells which side of it p is on
		return fmt.Sprintf("about once in %.1f", odds)
	}
	return "about once in " + number(int(math.Round(odds)))
}

func noAuthority() line { return name("release_authority=false") }

// number groups the digits of n >= 0 in threes.
func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// count is plain.Count with grouped digits.
func count(n int, noun string) string {
	return number(n) + strings.TrimPrefix(plain.Count(n, noun), strconv.Itoa(n))
}

// points spells a difference of scores in hundredths, with its sign.
func points(difference float64) string {
	if difference == 0 {
		return "0.0"
	}
	return fmt.Sprintf("%+.1f", 100*difference)
}

// scores spells both sides of a pair: "0.33 → 1.00".
func scores(p trials.Pair) string {
	return fmt.Sprintf("%.2f → %.2f", p.Baseline.Float(), p.Candidate.Float())
}

// gainFact states a mean gain and how well it is known.
func gainFact(mean trials.Pair, interval *stats.Interval, cases int) fact {
	known := "too few cases for an interval"
	if interval != nil {
		known = fmt.Sprintf("95%% interval %s to %s", points(interval.Low), points(interval.High))
	}
	return fact{"mean gain", say("%v points (%v); %v over %v", points(mean.Gain().Float()), known, scores(mean), count(cases, "case"))}
}

// usageFacts states what a run cost on each arm, as far as both arms know it.
func usageFacts(u trials.Usage) (known facts) {
	for _, q := range []struct {
		label, unit string
		trials.Totals
	}{{"tokens", "", u.Tokens}, {"cost", "", u.Cost}, {"time", " s", u.Seconds}} {
		if q.Pairs == 0 {
			continue
		}
		change := ""
		if q.Baseline > 0 {
			change = fmt.Sprintf("%+.0f%%: ", 100*(q.Candidate/q.Baseline-1))
		}
		n := float64(q.Pairs)
		known = append(known, fact{q.label, say("%v%v → %v%v a run, over %v", change, amount(q.Baseline/n), amount(q.Candidate/n), q.unit, count(q.Pairs, "pair"))})
	}
	return known
}

// amount rounds a cost to what a person would quote.
func amount(x float64) string {
	if x >= 100 && x < 1e15 {
		return number(int(math.Round(x)))
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}
