package scalar

import (
	"math"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/files/stream"
)

// A Moment is a time as a source writes it. One without a zone is a reading of
// the local clock, and is kept as that so that no digest depends on the zone.
type Moment struct {
	Micros int64 // since 1970; 0 if unknown
	Local  bool
}

// ParseMoment reads an ISO 8601 time, or seconds or milliseconds since 1970.
// A bare date is the end of that day, so as not to precede a plan made on it.
func ParseMoment(text string) (Moment, bool) {
	if !strings.Contains(text, "-") {
		epoch, _ := ParseNumber(text)
		if epoch >= 1e12 {
			epoch /= 1000
		}
		return Moment{Micros: int64(math.Round(epoch * 1e6))}, epoch >= 1e9 && epoch < 1e10
	}
	if len(text) == len(time.DateOnly) {
		text += "T23:59:59"
	}
	text = strings.ReplaceAll(strings.Replace(strings.ToUpper(text), " ", "T", 1), " ", "")
	text = strings.Replace(text, "UTC", "Z", 1)
	for _, clock := range [...]string{"2006-01-02T15:04:05", "2006-01-02T15:04"} {
		for _, zone := range [...]string{"Z07:00", "", "Z0700", "Z07"} {
			if t, err := time.Parse(clock+zone, text); err == nil {
				return Moment{t.UnixMicro(), zone == ""}, true
			}
		}
	}
	return Moment{}, false
}

// UnmarshalJSONFrom reads any JSON value; all but a time is unknown.
func (m *Moment) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	var text stream.Text
	err := text.UnmarshalJSONFrom(d)
	if parsed, ok := ParseMoment(string(text)); ok {
		*m = parsed
	}
	return err
}

// Time returns the moment in UTC, or the zero time if it is unknown.
func (m Moment) Time() time.Time {
	if m.Micros == 0 {
		return time.Time{}
	}
	t := time.UnixMicro(m.Micros).UTC()
	if m.Local {
		t = time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.Local).UTC()
	}
	return t
}

// Until returns the seconds from m to end, if both were read from the same kind of clock.
func (m Moment) Until(end Moment) Amount {
	return Amount{float64(end.Micros-m.Micros) / 1e6, m.Micros != 0 && end.Micros != 0 && m.Local == end.Local}
}
