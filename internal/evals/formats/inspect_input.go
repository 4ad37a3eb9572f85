package formats

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/evals"
	"evolve/internal/files/stream"
	"evolve/internal/text/lazy"
)

// An inspectInput is the words of a sample's input, which is text or a list of messages.
type inspectInput struct {
	words string
	cut   bool // some text ends as Inspect ends one that it shortens for a summary
}

// inspectCut ends a text that was cut for a summary. Older versions write only "...".
const inspectCut = "(content truncated)"

// inspectMedia is what a summary has in place of a part that is no text.
var inspectMedia = lazy.Regexp(`^\((Image|Audio|Video|Document|Data|Reasoning|Tool_use)\)$`)

func (in *inspectInput) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	var parts []inspectInput
	var err error
	switch d.PeekKind() {
	case '[':
		err = json.UnmarshalDecode(d, &parts)
	case '{': // a message, or a part of its content
		var part struct {
			Content inspectInput `json:"content"`
			Text    inspectInput `json:"text"`
		}
		err = json.UnmarshalDecode(d, &part)
		if inspectMedia().MatchString(part.Text.words) {
			part.Text.words = ""
		}
		parts = []inspectInput{part.Content, part.Text}
	default:
		var text stream.Text
		err = text.UnmarshalJSONFrom(d)
		in.words = singleSpaced(string(text))
		in.cut = strings.HasSuffix(in.words, "...") || strings.HasSuffix(in.words, inspectCut)
		return err
	}
	var all strings.Builder
	for _, part := range parts {
		all.WriteString(part.words)
		in.cut = in.cut || part.cut
	}
	in.words = all.String()
	return err
}

// singleSpaced makes no list of the words, which would take many times a long text's size.
func singleSpaced(text string) string {
	var words strings.Builder
	words.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		if words.Len() > 0 {
			words.WriteByte(' ')
		}
		words.WriteString(word)
	}
	return words.String()
}

// content returns what the sample asks, and the answer that it expects.
func (s *inspectSample) content() evals.Fingerprint {
	target := canonical(s.Target)
	if s.Input.words == "" && (target == "" || target == `""`) {
		return evals.Fingerprint{}
	}
	return evals.FingerprintOf(s.Input.words, target)
}

// shortened reports whether a summary may lack some of the sample's content.
func (s *inspectSample) shortened() bool {
	return s.Input.cut || bytes.Contains(s.Target, []byte(inspectCut))
}
