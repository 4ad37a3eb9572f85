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

// often rounds the odds down, so that they never seem to meet a bar that they miss.
func often(p stats.Ratio) string {
	odds := 1 / p.Float()
	switch {
	case odds > 1e6:
		return "less than once in a million"
	case odds >= 4 && strings.HasPrefix(p.String(), "1/"):
		return "once in " + number(int(math.Round(odds)))
	case odds < 10:
		return fmt.Sprintf("%.0f%% of the time", 100/odds)
	}
	return "about once in " + number(int(odds+1e-6))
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
	if math.Abs(difference) < 0.0005 {
		return "0.0"
	}
	return fmt.Sprintf("%+.1f", 100*difference)
}

// margin spells the fall that a plan tolerates: "10 points".
func margin(p trials.Plan) string {
	if p.Margin.Equal(stats.NewRatio(1, 100)) {
		return "1 point"
	}
	return amount(100*p.Margin.Float()) + " points"
}

// scores spells both sides of a pair: "0.33 → 1.00".
func scores(p trials.Pair) string {
	return fmt.Sprintf("%.2f → %.2f", p.Baseline.Float(), p.Candidate.Float())
}

func intervalWords(i stats.Interval) string {
	return "95% interval " + points(i.Low) + " to " + points(i.High)
}

// gainFact states a mean gain and how well it is known.
func gainFact(mean trials.Pair, interval *stats.Interval, cases int) fact {
	known := "too few cases for an interval"
	if interval != nil {
		known = intervalWords(*interval)
	}
	return fact{"mean gain", say("%v points (%v); %v over %v", points(mean.Gain().Float()), known, scores(mean), count(cases, "case"))}
}

// usageFacts states what a run cost on each arm, as far as both arms know it.
func usageFacts(u trials.Usage) (known facts) {
	add := func(label, unit string, t trials.Totals) {
		if t.Pairs > 0 {
			from, to := t.Baseline/float64(t.Pairs), t.Candidate/float64(t.Pairs)
			value := say("%v%v → %v%v a run, over %v", percentChange(from, to), amount(from), amount(to), unit, count(t.Pairs, "pair"))
			known = append(known, fact{label, value})
		}
	}
	add("tokens", "", u.Tokens)
	add("cost", "", u.Cost)
	add("time", " s", u.Seconds)
	return known
}

func percentChange(from, to float64) string {
	if from <= 0 {
		return ""
	}
	percent := math.Round(100 * (to/from - 1))
	if percent == 0 {
		return "about the same: "
	}
	return fmt.Sprintf("%+.0f%%: ", percent)
}

// amount rounds a cost to what a person would quote: three digits, and no exponent.
func amount(x float64) string {
	if x >= 100 && x < 1e15 {
		return number(int(math.Round(x)))
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 2, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
