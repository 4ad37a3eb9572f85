package stream

import (
	"errors"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
)

// MaxKept is the most values that are kept of one row, line or side file. Those
// that a reader skips do not count. Without it the three bytes of "{}," could
// each become a struct of hundreds.
const MaxKept = 100_000

var errTooWide = errors.New("too many values")

// TooWide reports whether err is about MaxKept.
func TooWide(err error) bool { return errors.Is(err, errTooWide) }

// A meter counts the values that are decoded with its options.
type meter struct {
	kept    int
	options json.Options
}

func newMeter() *meter {
	m := new(meter)
	count := json.UnmarshalFromFunc(func(*jsontext.Decoder, any) error {
		m.kept++
		if m.kept > MaxKept {
			return errTooWide
		}
		return errors.ErrUnsupported // which leaves the value to its type's own decoder
	})
	m.options = json.JoinOptions(Lenient, json.WithUnmarshalers(count))
	return m
}

var meters = sync.Pool{New: func() any { return newMeter() }}

// Unmarshal reads JSON that another tool wrote into v, and keeps to MaxKept.
func Unmarshal(value []byte, v any) error {
	if len(value) < MaxKept { // too short to need counting
		return json.Unmarshal(value, v, Lenient)
	}
	m := meters.Get().(*meter)
	defer meters.Put(m)
	m.kept = 0
	return json.Unmarshal(value, v, m.options)
}

// Decode reads the next value into v, and keeps to MaxKept.
func (j *JSON) Decode(v any) error {
	m := meters.Get().(*meter)
	defer meters.Put(m)
	m.kept = 0
	return json.UnmarshalDecode(j.Decoder, v, m.options)
}

func tooWide() *fault.Error {
	return fault.Refuse("input-too-large", "one record holds more than the limit of %d values", MaxKept)
}
