package node

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestBothFormatsGiveOneTree(t *testing.T) {
	fromJSON, _ := JSON("{\n\"a\": [1.5,\n\"true\", false, null],\n\"b\": {}}")
	fromYAML, _ := YAML("a: [1.5,\n \"true\", false, null]\nb: {}", 2)
	for _, v := range []Value{fromJSON, fromYAML} {
		var kinds string
		for _, item := range v.Get("a").Items() {
			kinds += item.Kind() + ", "
		}
		if kinds != "a number, a string, a boolean, empty, " || v.Get("a").Items()[1].Line() != 3 || v.Get("b").Line() != 4 || v.Get("c").Get("d").Exists() {
			t.Errorf("%s; b on line %d", kinds, v.Get("b").Line())
		}
	}
}

func TestGetFollowsMergesAndTheLastKey(t *testing.T) {
	v, _ := YAML("base: &b {x: 1, y: 2}\nm: {<<: *b, y: 3, y: 4}", 1)
	if m := v.Get("m"); m.Get("x").Text() != "1" || m.Get("y").Text() != "4" || len(m.Repeated()) != 1 {
		t.Errorf("x = %s, y = %s", m.Get("x").Text(), m.Get("y").Text())
	}
}

func FuzzJSON(f *testing.F) {
	for _, text := range []string{`{"a": [1, "b", null]}`, "{\n\"a\": 1,\n}", "[] []", "", `{"a"`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := JSON(text); (err == nil) != jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true)) {
			t.Errorf("%q: %v", text, err)
		}
	})
}

// A document that is read can be walked to its end, however its aliases nest.
func FuzzYAML(f *testing.F) {
	for _, text := range []string{"a: &x {b: 1}\nc: {<<: [*x], d: [yes, ~]}\n", "&a [*a]", "? [a]\n: b", "a:\n\tb", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const firstLine = 3
		root, err := YAML(text, firstLine)
		if err != nil && err.Line < firstLine {
			t.Fatalf("%q: %v", text, err)
		}
		for todo, walked := []Value{root}, 0; len(todo) > 0; todo, walked = todo[1:], walked+1 {
			if walked > MaxValues {
				t.Fatalf("%q expands past the limit", text)
			}
			todo = append(todo, todo[0].Items()...)
			for _, p := range todo[0].Pairs() {
				todo = append(todo, p.Value)
			}
			todo[0].Get("absent") // follows every merge key
		}
	})
}
