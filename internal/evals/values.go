package evals

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/files/stream"
)

// An amount is a count of tokens, a cost or a duration that a source may leave
// out. Missing is not zero.
type amount struct {
	value float64
	known bool
}

func amountOf(value float64) amount { return amount{value, true} }

// UnmarshalJSONFrom reads any JSON value; all but a number is missing.
func (a *amount) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	var text stream.Text
	err := text.UnmarshalJSONFrom(d)
	a.value, a.known = parseNumber(string(text))
	return err
}

func (a amount) or(b amount) amount {
	if a.known {
		return a
	}
	return b
}

func (a amount) plus(b amount) amount { return amount{a.value + b.value, a.known || b.known} }

func (a amount) over(divisor float64) amount { return amount{a.value / divisor, a.known} }

// nonzero is for tools that write 0 when they did not measure.
func (a amount) nonzero() amount { return amount{a.value, a.value != 0} }

func parseNumber(text string) (float64, bool) {
	if text == "" {
		return 0, false
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, false
	}
	return value, true
}

// parseCount reads a whole number from 0 up, which may be written 12.0.
func parseCount(text string) (int32, bool) {
	value, ok := parseNumber(text)
	return int32(value), ok && value >= 0 && value < math.MaxInt32 && value == math.Trunc(value)
}

// blank reports whether text is one of the ways to write "no value".
func blank(text string) bool {
	return len(text) <= 4 && slices.Contains([]string{"", "-", "na", "n/a", "#n/a", "nan", "none", "null"}, strings.ToLower(text))
}

func parseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "y", "pass", "passed":
		return true, true
	case "false", "no", "n", "fail", "failed":
		return false, true
	}
	return false, false
}

// parseScore reads 0.8, 0,8, 4/5, 80% or a word such as PASS.
func parseScore(text string) (share, bool) {
	if blank(text) {
		return share{}, true
	}
	if passed, ok := parseBool(text); ok {
		return verdictOf(passed).score(), true
	}
	number, percent := strings.CutSuffix(text, "%")
	number, whole, fraction := strings.Cut(number, "/")
	part, ok := parseNumber(strings.Replace(strings.TrimSpace(number), ",", ".", 1))
	score := scoreOf(part)
	if fraction {
		var counted bool
		score.whole, counted = parseCount(strings.TrimSpace(whole))
		ok = ok && counted
	}
	if percent {
		score.part /= 100
	}
	return score, ok && score.known() && score.valid()
}

func (v Verdict) score() share {
	if v == Pass {
		return scoreOf(1)
	}
	return scoreOf(0)
}

// A moment is a time as a source writes it. One without a zone is a reading of
// the local clock, and is kept as that so that no digest depends on the zone.
type moment struct {
	micros int64 // since 1970; 0 if unknown
	local  bool
}

// parseMoment reads an ISO 8601 time, or seconds or milliseconds since 1970.
// A bare date is the end of that day, so as not to precede a plan made on it.
func parseMoment(text string) (moment, bool) {
	if !strings.Contains(text, "-") {
		epoch, _ := parseNumber(text)
		if epoch >= 1e12 {
			epoch /= 1000
		}
		return moment{micros: int64(math.Round(epoch * 1e6))}, epoch >= 1e9 && epoch < 1e10
	}
	if len(text) == len(time.DateOnly) {
		text += "T23:59:59"
	}
	text = strings.ReplaceAll(strings.Replace(strings.ToUpper(text), " ", "T", 1), " ", "")
	text = strings.Replace(text, "UTC", "Z", 1)
	for _, clock := range [...]string{"2006-01-02T15:04:05", "2006-01-02T15:04"} {
		for _, zone := range [...]string{"Z07:00", "", "Z0700", "Z07"} {
			if t, err := time.Parse(clock+zone, text); err == nil {
				return moment{t.UnixMicro(), zone == ""}, true
			}
		}
	}
	return moment{}, false
}

// UnmarshalJSONFrom reads any JSON value; all but a time is unknown.
func (m *moment) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	var text stream.Text
	err := text.UnmarshalJSONFrom(d)
	if parsed, ok := parseMoment(string(text)); ok {
		*m = parsed
	}
	return err
}

func (m moment) time() time.Time {
	if m.micros == 0 {
		return time.Time{}
	}
	t := time.UnixMicro(m.micros).UTC()
	if m.local {
		t = time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.Local).UTC()
	}
	return t
}

// until returns the seconds from m to end, if both were read from the same kind of clock.
func (m moment) until(end moment) amount {
	return amount{float64(end.micros-m.micros) / 1e6, m.micros != 0 && end.micros != 0 && m.local == end.local}
}
