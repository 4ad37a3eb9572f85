package schemas

import (
	"bytes"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"evolve/contracts/fault"
)

// The limits refuse no small document, and a refusal names a line of the text.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a": [1, {"b": null}]}`, "{\n\"a\": 1,\n\"a\": 2}", "[1e999]", "\"\xff\"", "[] []", strings.Repeat("[", 70), ""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		_, err := Parse(text)
		var value any
		isSound := json.Unmarshal(text, &value) == nil
		mayBeDeep := bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > MaxDepth
		if err == nil && !isSound || err != nil && isSound && !mayBeDeep {
			t.Fatalf("%q: %v", text, err)
		}
		if err != nil && (fault.From(err).Line < 1 || fault.From(err).Line > 1+bytes.Count(text, []byte("\n"))) {
			t.Fatalf("%q: %v", text, err)
		}
	})
}
