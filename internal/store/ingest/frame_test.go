package ingest

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
)

// frames spells what a framer finds as line:record or line!code.
func frames(t *testing.T, r io.Reader, size int) (found []string) {
	for source, err := JSON("in", r, size), error(nil); !errors.Is(err, io.EOF); {
		var b Batch
		if err = source(&b); err != nil && !errors.Is(err, io.EOF) {
			t.Fatal(err)
		}
		for _, it := range b.items {
			if it.err != nil {
				found = append(found, fmt.Sprintf("%d!%s", it.line, fault.From(it.err).Code))
			} else {
				found = append(found, fmt.Sprintf("%d:%s", it.line, strings.Join(strings.Fields(string(b.text[it.start:it.end])), "")))
			}
		}
	}
	return found
}

func TestFraming(t *testing.T) {
	for name, c := range map[string][2]string{
		"lines":                {"{\"a\":1}\n{\"b\":2}", `1:{"a":1} 2:{"b":2}`},
		"BOM, CRLF, blanks":    {"\ufeff{\"a\":1}\r\n\r\n  \r\n{\"b\":2}\r\n", `1:{"a":1} 4:{"b":2}`},
		"UTF-16":               {"\xff\xfe{\x00}\x00\n\x00", `1:{}`},
		"UTF-16 with no mark":  {"\x00{\x00}", `1!invalid-json`},
		"pretty, run together": {"{\n \"a\": {\"b\": \"}\\\"\"}\n}{\n \"c\": 2\n}", `1:{"a":{"b":"}\""}} 3:{"c":2}`},
		"lone CRs":             {"{\"a\":{},\"b\":{}}\r{\"c\":{}}\r", `1:{"a":{},"b":{}} 1:{"c":{}}`},
		"an array":             {"[{\"a\":1},{\"b\":2},\n{\"c\":3}\n]", `1:{"a":1} 1:{"b":2} 2:{"c":3}`},
		"a cut-off array":      {"[\n{\"a\":1},\n", `2:{"a":1} 2!invalid-json`},
		"a torn line":          {"{\"a\":\"x\n{\"b\":\n{\"c\":3}\n{\"d\"", `1:{"a":"x 2:{"b": 3:{"c":3} 4:{"d"`},
		"a title":              {"Receipts {draft}\n{\"a\":1}\n", `1!invalid-json 2:{"a":1}`},
		"a giant line":         {"{\"a\":\"" + strings.Repeat("x", 2*MaxRecord) + "\"}\n{\"b\":2}\n", `1!input-too-large 2:{"b":2}`},
	} {
		for _, size := range []int{0, 15} {
			if got := strings.Join(frames(t, iotest.HalfReader(strings.NewReader(c[0])), size), " "); got != c[1] {
				t.Errorf("%s, buffer %d:\n got %s\nwant %s", name, size, got, c[1])
			}
		}
	}
}

// Whatever comes before it, a whole record on a line of its own is found.
func FuzzFramingLosesNoGoodLine(f *testing.F) {
	for _, seed := range []string{"", "{", "[", "{\"a\":\"\\", "x{", "[{},"} {
		f.Add(seed, `{"k":"}"}`)
	}
	f.Fuzz(func(t *testing.T, before, record string) {
		value := jsontext.Value(record)
		if value.Compact() != nil || value.Kind() != '{' {
			return
		}
		want := fmt.Sprintf("%d:%s", strings.Count(before, "\n")+2, strings.Join(strings.Fields(string(value)), ""))
		if found := frames(t, strings.NewReader(" "+before+"\n"+string(value)+"\n"), 0); !strings.Contains(strings.Join(found, " "), want) {
			t.Fatalf("found %q, without %s", found, want)
		}
	})
}
