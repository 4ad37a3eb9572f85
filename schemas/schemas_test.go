package schemas

import (
	"bytes"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
)

const (
	digest  = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	receipt = `{
 "schema_version": 1,
 "source_run_id": "run-monday",
 "evidence_id": "evidence-one",
 "source_kind": "agent-loop",
 "producer": {"provider_lineage": "laptop", "actor_id": "me"},
 "source_artifact_sha256": "` + digest + `",
 "signature": {"task_family": "task-proj-x", "role": "maker", "model_family": "m1", "runtime": "r1",
  "tool_surface": "bash", "environment": "dev",
  "symptom": "skips-tests", "expected_behavior": "runs-tests", "outcome": "failure"}
}`
)

func TestEverySchemaStandsAlone(t *testing.T) {
	for _, name := range Names() {
		document, err := Parse(Get(name).Source())
		if err == nil {
			_, err = Compile(name, document)
		}
		if err != nil || Get(name).Title() == "" {
			t.Errorf("%s (%q): %v", name, Get(name).Title(), err)
		}
	}
}

func TestCompileReadsNoFile(t *testing.T) {
	for _, ref := range []string{"file:///schema.json", "other.json"} {
		if _, err := Compile("outside", map[string]any{"$ref": ref}); err == nil || !strings.Contains(err.Error(), "own parts") {
			t.Errorf("%s: got %v, want the closed loader's refusal", ref, err)
		}
	}
}

func TestReadRefusesWithoutEchoing(t *testing.T) {
	const marker = "MARKER"
	for name, c := range map[string]struct {
		old, new, code, field string
		line                  int
	}{
		"a prompt":          {`"source_kind"`, `"prompt": "MARKER", "source_kind"`, "schema-keys", "prompt", 5},
		"a nested diff":     {`"tool_surface"`, `"diff": "MARKER", "tool_surface"`, "schema-keys", "signature.diff", 9},
		"text as a key":     {`"source_kind"`, `"do MARKER now": 1, "source_kind"`, "schema-keys", "(a key that is not shown)", 5},
		"a key as a key":    {`"source_kind"`, `"sk-proj-MARKER": 1, "source_kind"`, "schema-keys", "(a key that is not shown)", 5},
		"a command":         {`"skips-tests"`, `"rm -rf MARKER"`, "schema-value", "signature.symptom", 10},
		"a secret":          {`"dev"`, `"sk-proj-marker"`, "secret-content", "signature.environment", 9},
		"a secret in caps":  {`"dev"`, `"ghp_MARKER0123456789"`, "secret-content", "signature.environment", 9},
		"an escaped secret": {`"dev"`, `"\u0073k-ant-marker"`, "secret-content", "signature.environment", 9},
		"a final newline":   {`"dev"`, `"marker\n"`, "schema-value", "signature.environment", 9},
		"a duplicate key":   {`"role": "maker"`, `"role": "maker", "role": "marker"`, "duplicate-key", "signature.role", 8},
		"true as version":   {`"schema_version": 1`, `"schema_version": true`, "schema-version", "schema_version", 2},
		"a missing field":   {`"provider_lineage": "laptop", `, ``, "schema-keys", "producer.provider_lineage", 6},
		"a wrong type":      {`"maker"`, `["MARKER"]`, "schema-type", "signature.role", 8},
		"an unknown enum":   {`"failure"`, `"MARKER"`, "schema-value", "signature.outcome", 10},
		"bad syntax":        {`"dev"`, `MARKER`, "invalid-json", "", 9},
		"bad UTF-8":         {`"dev"`, "\"MARKER\xff\"", "invalid-json", "", 9},
		"deep nesting":      {`"dev"`, strings.Repeat("[", 100_000), "invalid-json", "", 9},
	} {
		_, err := Get("receipt").Read([]byte(strings.Replace(receipt, c.old, c.new, 1)))
		if err == nil {
			t.Errorf("%s: accepted", name)
			continue
		}
		if f := fault.From(err); f.Code != c.code || f.Field != c.field || f.Line != c.line || strings.Contains(strings.ToUpper(f.Error()+f.Hint), marker) {
			t.Errorf("%s: got %s %q; want %s in %q on line %d, without the value", name, f.Code, f, c.code, c.field, c.line)
		}
	}
}

func TestReadGivesOneFormForEverySpelling(t *testing.T) {
	want, err := Get("receipt").Read([]byte(receipt))
	if err != nil || Get("receipt").Verify(want) != nil || Get("receipt").Verify([]byte(receipt)) == nil {
		t.Fatalf("only the canonical form should verify: %v", err)
	}
	for old, spelling := range map[string]string{digest: strings.ToUpper(digest), "\n": "\r\n", `": 1`: `": 1.0`, `"dev"`: `"\u0064ev"`} {
		if got, err := Get("receipt").Read([]byte(strings.ReplaceAll(receipt, old, spelling))); !bytes.Equal(got, want) {
			t.Errorf("with %q: %s, %v", spelling, got, err)
		}
	}
}

// The expected values follow from the rules of RFC 8785: keys in UTF-16 order,
// numbers as ECMAScript prints them, and the fewest escapes.
func TestCanonicalFollowsRFC8785(t *testing.T) {
	for in, want := range map[string]string{
		`{"\uFB33":1,"\ud83d\ude00":2,"\u00f6":3,"1":4,"\r":5}`: "{\"\\r\":5,\"1\":4,\"\u00f6\":3,\"\U0001F600\":2,\"\uFB33\":1}",
		`[1E30, 4.50, 2e-3, 1e-27, -0, 1e21, 1e20, 1e-7]`:       `[1e+30,4.5,0.002,1e-27,0,1e+21,100000000000000000000,1e-7]`,
		`"\u0041\/\u000F\u000a<"`:                               `"A/\u000f\n<"`,
	} {
		if got := Canonical(jsontext.Value(in)); string(got) != want {
			t.Errorf("%s: got %s, want %s", in, got, want)
		}
	}
}

func TestSecret(t *testing.T) {
	key := strings.Repeat("a1", 20)
	for _, secret := range []string{
		"sk-proj-x", "my.sk-ant-api03", "SK-" + key, "ghp_" + key, "x_github_pat_" + key, "akia" + key[:16], "xoxb-123456-789012",
		"aiza" + key, "hf_" + key, "eyJ" + key + ".x", "glpat-" + key, "Bearer sk-" + key, "é sk_live_" + key,
	} {
		if !Secret(secret) || !Secret([]byte(secret)) {
			t.Errorf("%q passed", secret)
		}
	}
	for _, honest := range []string{
		"", "s", "bash", "powershell", "apply_patch", "task-proj-x", "risk-ant-colony", "asia-northeast1-b-cluster", "sk-learn-pipeline-regression-suite",
		"hf_transformers_pipeline_with_long_name", "npm_install", "xai-grok-4", digest,
	} {
		if Secret(honest) {
			t.Errorf("%q was refused", honest)
		}
	}
}

var receiptOfCase = strings.Replace(receipt, `"signature": {`, `"score": "0.5", "failed_checks": ["a","b"], "signature": {"check": "c", "case": "1", `, 1)

// The scanner may pass over a good record, but must never accept one that the
// library refuses, or spell it differently; and it takes every canonical one.
func FuzzScannerAgreesWithLibrary(f *testing.F) {
	for _, good := range []string{receipt, receiptOfCase} {
		f.Add([]byte(good))
		f.Add(Canonical(jsontext.Value(good)))
	}
	for old, changed := range map[string]string{
		`"dev"`: `"d"`, `"m1"`: `"` + strings.Repeat("m", 65) + `"`, `": 1`: `": 10`, `"r1"`: `"sk-proj-1"`, `"role"`: `"runtime"`, "\n}": ",}", `"me"`: `"m\u0065"`,
	} {
		f.Add([]byte(strings.Replace(receipt, old, changed, 1)))
	}
	schema := Get("receipt")
	scanner := schema.Scanner()
	f.Fuzz(func(t *testing.T, text []byte) { agree(t, schema, scanner, text) })
}

func agree(t *testing.T, schema *Schema, scanner *Scanner, text []byte) {
	var at Spans
	want, err := schema.Read(text)
	if got, ok := scanner.Admit(nil, text, &at); ok && !bytes.Equal(got, want) {
		t.Fatalf("the scanner made %s of %q, and the library %s (%v)", got, text, want, err)
	}
	if _, ok := scanner.Admit(nil, want, &at); err == nil && (!ok || !scanner.Verify(want, &at)) {
		t.Fatalf("the scanner refuses the canonical %s", want)
	}
	if scanner.Verify(text, &at) && schema.Verify(text) != nil {
		t.Fatalf("only the scanner verifies %q", text)
	}
}

func TestScannerAgreesOnEverySmallChange(t *testing.T) {
	schema := Get("receipt")
	scanner, good := schema.Scanner(), Canonical(jsontext.Value(receiptOfCase))
	for i := range good {
		for _, c := range []string{"", " ", `"`, `\`, "A", "_", ",", "}", "]", "[", "1", string(good[i:i+1]) + string(good[i:i+1])} {
			agree(t, schema, scanner, []byte(string(good[:i])+c+string(good[i+1:])))
		}
	}
}

func TestScannerPicksOutParts(t *testing.T) {
	var at Spans
	scanner := Get("receipt").Scanner()
	canonical, ok := scanner.Admit(nil, []byte(receipt), &at)
	if !ok {
		t.Fatal("spaced JSON in any key order should take the fast path")
	}
	for path, want := range map[string]string{"evidence_id": "evidence-one", "producer.actor_id": "me", "producer": `{"actor_id":"me","provider_lineage":"laptop"}`} {
		if got := scanner.Part(path).Of(canonical, &at); string(got) != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

func TestScannerPicksOutOptionalParts(t *testing.T) {
	scanner := Get("receipt").Scanner()
	for text, want := range map[string]string{receiptOfCase: `1||0.5|"a","b"|{"case"`, receipt: `||||{"envir`} {
		var at Spans
		canonical, admitted := scanner.Admit(nil, []byte(text), &at)
		var again Spans
		if !admitted || !scanner.Verify(canonical, &again) || at != again {
			t.Fatalf("%s: admitted is %v, with the spans %v and then %v", text, admitted, at, again)
		}
		var parts []string
		for _, path := range []string{"signature.case", "signature.case_sha256", "score", "failed_checks", "signature"} {
			parts = append(parts, string(scanner.Part(path).Of(canonical, &at)))
		}
		if got := strings.Join(parts, "|"); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s...", got, want)
		}
	}
}

func TestScannerRefusesASchemaThatItCannotEnforce(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("derived a scanner from a schema with ranges and optional fields")
		}
	}()
	Get("contract").Scanner()
}

func BenchmarkReceipt(b *testing.B) {
	schema, text := Get("receipt"), []byte(receipt)
	b.Run("library", func(b *testing.B) {
		for b.Loop() {
			if _, err := schema.Read(text); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("scanner", func(b *testing.B) {
		var at Spans
		scanner, buf := schema.Scanner(), make([]byte, 0, len(text))
		for b.Loop() {
			if _, ok := scanner.Admit(buf, text, &at); !ok {
				b.Fatal("not accepted")
			}
		}
	})
}
