package stream

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json/jsontext"
)

func fromPython(t *testing.T, r io.Reader) string {
	text, err := io.ReadAll(FromPython(r))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestFromPython(t *testing.T) {
	const in, want = `[NaN,-Infinity,-1,"NaN \" Infinity \\",Infinity]`, `[null,null,-1,"NaN \" Infinity \\",null]`
	for pad := range 4200 { // every place that a buffer can end
		prefix := strings.Repeat(" ", pad)
		if got := fromPython(t, strings.NewReader(prefix+in)); got != prefix+want {
			t.Fatalf("after %d spaces: %s", pad, got[pad:])
		}
	}
}

func FuzzFromPython(f *testing.F) {
	f.Add(`{"NaN":"\\\"NaN","a":[-1e5]}`)
	f.Add(`[NaN,-Inf`)
	f.Fuzz(func(t *testing.T, in string) {
		whole := fromPython(t, strings.NewReader(in))
		if jsontext.Value(in).IsValid() && whole != in {
			t.Errorf("valid JSON became %q", whole)
		}
		if bytewise := fromPython(t, iotest.OneByteReader(strings.NewReader(in))); bytewise != whole {
			t.Errorf("%q at once, %q byte by byte", whole, bytewise)
		}
	})
}

func TestLines(t *testing.T) {
	j := NewJSON(strings.NewReader(strings.Repeat("{\"a\":\n1}\n\n", 5000) + "{\n\"a\":\nsecret}"))
	values := 0
	err := j.Values(func() error {
		if line := j.Line(); line != 3*values+1 {
			t.Fatalf("value %d is said to be on line %d", values, line)
		}
		values++
		return j.SkipValue()
	})
	if got := j.Explain(err, "f").Error(); got != "f:15003: not valid JSON" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyKeptValuesCountTowardsTheLimit(t *testing.T) {
	wide := "[" + strings.Repeat("{},", MaxKept) + "{}]"
	var v struct{ Kept []struct{} }
	for member, refused := range map[string]bool{"Kept": true, "Skipped": false} {
		text := `{"` + member + `":` + wide + "}"
		if err := Unmarshal([]byte(text), &v); TooWide(err) != refused {
			t.Errorf("Unmarshal, %s: %v", member, err)
		}
		if err := NewJSON(strings.NewReader(text)).Decode(&v); TooWide(err) != refused {
			t.Errorf("Decode, %s: %v", member, err)
		}
	}
}
