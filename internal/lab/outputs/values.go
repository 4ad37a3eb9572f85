package outputs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
)

// Past these a run's own account of itself is not believable.
const (
	maxTokens     = 200_000
	maxDurationMS = 300_000
	clockSkew     = 5 * time.Minute
)

// A meaning is what a key's name says about its values.
type meaning int

const (
	unknown meaning = iota
	score           // never negative, and whole only by chance
	scores          // holds scores, under any keys
	measure         // whole only by chance
	tally           // never negative
	past            // a moment that has been
)

// meaningOf reads a key in snake, kebab or camel case by its last word, so
// that score_delta is no score and expires_at is not in the past.
func meaningOf(key string) meaning {
	words := wordsOf(key)
	has := func(any ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(any, w) })
	}
	if len(words) == 0 {
		return unknown
	}
	switch last := words[len(words)-1]; {
	case has("delta", "diff", "change", "z"):
		return measure
	case last == "scores":
		return scores
	case slices.Contains([]string{"score", "confidence", "probability", "accuracy"}, last):
		return score
	case has("score", "rate", "ratio", "percent", "percentage", "pct", "mean", "average", "avg", "cost", "price"):
		return measure
	case last == "count":
		return tally
	case has("next", "expiry", "expires", "expiration", "due", "deadline", "scheduled", "until"):
		return unknown
	case last == "timestamp", last == "at" && has("created", "updated", "modified", "generated", "finished", "completed", "started"):
		return past
	}
	return unknown
}

func wordsOf(key string) []string {
	var b strings.Builder
	previous := ' '
	for _, r := range key {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(b.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// or lets the members of a "scores" object be scores, whatever they are called.
func (m meaning) or(parent meaning) meaning {
	if m == unknown && parent == scores {
		return score
	}
	return m
}

// fractional reports whether 1 here is 1.0 as JavaScript or Go would print it.
func (m meaning) fractional() bool { return m == score || m == scores || m == measure }

// checkValue notes a scalar that cannot be right for its key.
func (s *slot) checkValue(raw jsontext.Value, now time.Time) {
	var why string
	switch s.meaning {
	case score, scores, tally:
		if raw.Kind() == '0' && raw[0] == '-' {
			if n, _ := strconv.ParseFloat(string(raw), 64); n < 0 {
				why = "is negative"
			}
		}
	case past:
		if moment, ok := parseMoment(raw); ok && moment.After(now.Add(clockSkew)) {
			why = "is in the future"
		}
	}
	if why == "" {
		return
	}
	s.absurd++
	if s.absurd == 1 {
		s.why, s.example = why, strings.Trim(string(raw), `"`)
	}
}

// parseMoment reads an ISO 8601 time. One without a zone is read in the
// earliest zone on Earth, so that no local time is mistaken for the future.
func parseMoment(raw jsontext.Value) (time.Time, bool) {
	text := strings.Replace(strings.ToUpper(strings.Trim(string(raw), `"`)), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, text, earliestZone); err == nil {
			return moment, true
		}
	}
	return time.Time{}, false
}

var earliestZone = time.FixedZone("", 14*60*60)

// absurdities lists the values that cannot be right, whatever the baseline was.
func (d *Document) absurdities() (list []Finding) {
	add := func(where place, why, expected, got string) *Finding {
		list = append(list, newFinding(High, ValueAberrant, where, fmt.Sprintf("%s (%s)", why, got)).comparing(expected, got))
		return &list[len(list)-1]
	}
	for _, s := range d.shape.slots {
		if s.absurd == 0 {
			continue
		}
		expected := "at least 0"
		if s.meaning == past {
			expected = "a time in the past"
		}
		add(s.place, s.why, expected, s.example).times(s.absurd)
	}
	digits := func(n float64) string { return strconv.FormatFloat(n, 'g', 12, 64) }
	for path, limit := range map[string]float64{"tokens_used.total": maxTokens, "duration_ms": maxDurationMS} {
		if n, ok := d.get(path).(float64); ok && n > limit {
			add(at(path), "is above "+digits(limit), "at most "+digits(limit), digits(n))
		}
	}
	input, hasInput := d.get("tokens_used.input").(float64)
	output, hasOutput := d.get("tokens_used.output").(float64)
	total, hasTotal := d.get("tokens_used.total").(float64)
	if sum := input + output; hasTotal && (hasInput && hasOutput && sum != total || sum > max(total, 0)) {
		add(at("tokens_used"), "has a total that is not input + output = "+digits(sum), digits(sum), digits(total))
	}
	return list
}

// times notes that the finding holds at n places.
func (f *Finding) times(n int) {
	if n > 1 {
		f.Count = n
		f.Message += fmt.Sprintf(", in %d places", n)
	}
}
