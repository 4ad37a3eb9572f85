package schemas

import (
	"fmt"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"evolve/contracts/fault"
)

func TestLimitsAreExact(t *testing.T) {
	limits := Limits{Values: 6, Objects: 2, Keys: 3}
	for text, want := range map[string]string{
		`[1,"a",[],null,true]`:      "",
		`[1,"a",[],null,true,0]`:    "6 JSON values",
		`{"a":1,"b":"c","d":{}}`:    "",
		`{"a":1,"b":2,"c":3,"d":4}`: "3 keys",
		`[{},{},{}]`:                "2 JSON objects",
	} {
		_, err := limits.Parse([]byte(text))
		if want == "" && err != nil || want != "" && (!fault.Is(err, "input-too-large") || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestLineOf(t *testing.T) {
	text := []byte("\n{\"a\": [\n1,\n{\"b\":\n2}],\n\"b\": 3}")
	for path, want := range map[string]int{"": 2, "a": 2, "a 0": 3, "a 1 b": 4, "a 1 c": 4, "a 2": 2, "a 9": 2, "b": 6, "b c": 6, "c": 2} {
		if got := LineOf(text, strings.Fields(path)); got != want {
			t.Errorf("%q is at line %d, want %d", path, got, want)
		}
	}
}

func TestMembersAreJudgedAsTheLibraryDoes(t *testing.T) {
	values := []string{`[]`, `[1,"a",2.5]`, `["a",1]`, `[[1],["a"],{}]`, `{"a":1,"xb":"c","d":"e"}`, `{"d":[1,"a"]}`, `{"d":1}`, `1`}
	for _, rules := range []string{
		`{"items":{"type":"integer"}}`,
		`{"items":{"$ref":"#"},"type":["array","integer"]}`,
		`{"prefixItems":[{"type":"string"}],"items":{"type":"integer"},"unevaluatedItems":false}`,
		`{"$schema":"http://json-schema.org/draft-07/schema#","items":{"type":"integer"},"additionalItems":false}`,
		`{"not":{"items":{"type":"integer"}}}`,
		`{"if":{"additionalProperties":{"type":"integer"}},"then":{"required":["a"]}}`,
		`{"properties":{"a":true},"patternProperties":{"^x":true},"additionalProperties":{"type":"array","items":{"type":"integer"}},"unevaluatedProperties":false}`,
	} {
		plain := jsonschema.NewCompiler()
		if err := plain.AddResource("evolve:///test", must(Parse([]byte(rules)))); err != nil {
			t.Fatal(err)
		}
		library, ours := plain.MustCompile("evolve:///test"), must(Compile("test", must(Parse([]byte(rules)))))
		for _, text := range values {
			value := must(Parse([]byte(text)))
			got, want := ours.Validate(value), library.Validate(value)
			if (got == nil) != (want == nil) || fmt.Sprint(Violations(got)) != fmt.Sprint(Violations(want)) {
				t.Errorf("%s against %s:\n got %v\nwant %v", text, rules, Violations(got), Violations(want))
			}
		}
	}
}

func TestManyBreachesAreCountedAndHideNoOther(t *testing.T) {
	schema := must(Compile("test", must(Parse([]byte(`{"items":{"items":{"type":"object","required":["a","b"]}}}`)))))
	row := "[" + strings.Repeat("{},", 4999) + "{}],"
	list := Violations(schema.Validate(must(Parse([]byte("[" + strings.Repeat(row, 3) + "[7]]")))))
	counts := map[string]int{}
	for _, v := range list {
		counts[v.Keyword] += 1 + v.Unlisted
	}
	if len(list) != mostListed+1 || counts["required"] != 30_000 || counts["type"] != 1 {
		t.Errorf("%d listed, which stand for %v", len(list), counts)
	}
}
