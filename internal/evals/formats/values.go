package formats

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/trials"
)

// shorten cuts text for display, and lets go of the rest of it.
func shorten(text string) string {
	const most = 80
	if len(text) <= most {
		return scalar.Tidy(text)
	}
	return scalar.Tidy(strings.ToValidUTF8(text[:most-3], "")) + "..."
}

// agentIn returns the well-known agent that a provider's or solver's name mentions.
func agentIn(name string) string {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	for _, agent := range [][2]string{
		{"claude-code", "claude-code"}, {"claude-agent-sdk", "claude-code"},
		{"codex-sdk", "codex"}, {"codex-cli", "codex"}, {"gemini-cli", "gemini-cli"},
	} {
		if strings.Contains(name, agent[0]) {
			return agent[1]
		}
	}
	return ""
}

// canonical returns one spelling of a JSON value, and nothing for an empty one.
func canonical(value jsontext.Value) string {
	const mostSorted = 1 << 20 // to sort a larger object takes many times its size
	if len(value) > len("[]") && len(value) <= mostSorted {
		value = value.Clone()
		_ = value.Canonicalize(stream.Lenient) // the decoder has checked it
	}
	if text := string(value); text != "null" && text != "{}" && text != "[]" {
		return norm.NFC.String(text)
	}
	return ""
}

// firstOf returns the first of texts that is not empty.
func firstOf[T ~string](texts ...T) string { return string(cmp.Or(texts...)) }

// readScore gives e a plain number, which is read on the source's scale, or a
// score that has its own, such as 4/5, 80% or PASS.
func readScore(e *evals.Entry, text string) (ok bool) {
	e.Raw.Value, e.Raw.Known = scalar.ParseDecimal(text)
	if e.Raw.Known {
		return true
	}
	score, ok := scalar.ParseScore(text)
	if ok {
		e.Score = score
	}
	return ok
}

// rounded drops the error of a little arithmetic, so that 1 - 0.9 is 0.1.
func rounded(value float64) float64 { return math.Round(value*1e12) / 1e12 }

// classOf returns the class of a field for an error, which may say that there was none.
func classOf(message string) trials.ErrorClass {
	if scalar.Blank(message) || slices.Contains([]string{"false", "no", "0"}, strings.ToLower(message)) {
		return ""
	}
	return evals.Classify(message)
}

// contentOf returns the content of a case that is its prompt, if that is known.
func contentOf(prompt string) evals.Fingerprint {
	if prompt == "" {
		return evals.Fingerprint{}
	}
	return evals.FingerprintOf(scalar.Tidy(prompt))
}

// A replyText reads any JSON value as the evals.Reply that stands for it.
type replyText evals.Reply

func (r *replyText) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	if value.Kind() != 'n' {
		*r = replyText(evals.ReplyOf(bytes.Trim(value, `"`)))
	}
	return err
}
