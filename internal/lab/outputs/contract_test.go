package outputs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evolve/contracts/fault"
	"evolve/internal/state"
)

func TestValidate(t *testing.T) {
	for name, tc := range map[string]struct {
		text, want string // want is "path validator" of each violation
		exit       fault.Exit
	}{
		"sound":                 {sound, "", 0},
		"extra fields":          {edited(t, `"status"`, `"extra":1,"status"`), "", 0},
		"500 wide letters":      {edited(t, "two tickets", strings.Repeat("語", 500)), "", 0},
		"501 letters":           {edited(t, "two tickets", strings.Repeat("x", 501)), "output.summary maxLength", 1},
		"formats are enforced":  {edited(t, "2026-06-01T11:00:00Z", "banana"), "timestamp format", 1},
		"no such day":           {edited(t, "06-01", "02-30"), "timestamp format", 1},
		"version with a suffix": {edited(t, "1.2.0", "1.2.0-rc1"), "skill_version pattern", 1},
		"version and a newline": {edited(t, "1.2.0", `1.2.0\n`), "skill_version pattern", 1},
		"six next steps":        {edited(t, `["reply"]`, `["a","b","c","d","e","f"]`), "output.next_steps maxItems", 1},
		"missing at the top":    {edited(t, `"status":"success",`, ""), "<root> required", 2},
		"missing summary":       {edited(t, `"summary":"two tickets",`, ""), "output required", 2},
		"wrong types, as one":   {edited(t, `["reply"]`, `["a",1,2]`), "output.next_steps.1 type", 2},
		"unknown status":        {edited(t, "success", "fine"), "status enum", 2},
		"not an object":         {"[1]", "<root> type", 2},
		"not JSON":              {"done!", "<root> json_parse", 2},
		"nothing":               {"", "<root> json_parse", 2},
		"two documents":         {sound + "\n" + sound, "<root> json_parse", 2},
		"a key twice":           {edited(t, `"status"`, `"status":"error","status"`), "<root> json_parse", 2},
		"endless nesting":       {strings.Repeat("[", 1<<20), "<root> json_parse", 2},
	} {
		v := Validate([]byte(tc.text), nil)
		var got []string
		for _, f := range v.Violations {
			got = append(got, f.Path+" "+f.Validator)
		}
		if strings.Join(got, "; ") != tc.want || v.Exit() != tc.exit || v.Valid != (tc.want == "") {
			t.Errorf("%s: exit %d, %q", name, v.Exit(), got)
		}
	}
}

func TestOwnSchemaStaysInItsFile(t *testing.T) {
	dir := t.TempDir()
	other := filepath.Join(dir, "other.json")
	if err := os.WriteFile(other, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for schema, want := range map[string]string{
		fmt.Sprintf(`{"$ref":%q}`, "file://"+filepath.ToSlash(other)): "outside itself",
		`{"$ref":"other.json"}`:                           "outside itself",
		`{"$ref":"other.json#/$defs/x","$defs":{"x":{}}}`: "outside itself",
		`{"$ref":"#/$defs/absent"}`:                       "not a usable JSON Schema",
		"{\n\"required\": 3}":                             "own.json:2: required: must be of type array",
		"{\n\n,":                                          "own.json:3: is not valid JSON",
	} {
		if _, err := compile([]byte(schema), "own.json"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", schema, err)
		}
	}
}

func TestMarkdownKeepsKeysAsText(t *testing.T) {
	key := `"a|b` + "`" + `<img src=x>\n@all"`
	baseline := baselineOf(t, sampleOf(withData("{"+key+":1}")))
	page := Sum([]*Judgement{sampleOf(withData("{"+key+":true}")).Judge(baseline, now)}).Markdown(now)
	if want := "| CRITICAL | type_changed | `` output.data.\"a\\|b`<img src=x>\\n@all\" changed type from integer to boolean `` |\n"; !strings.HasSuffix(page, want) {
		t.Error(page)
	}
}

func TestManyFindingsAreCutButStillCount(t *testing.T) {
	var keys []string
	for i := range 300 {
		keys = append(keys, fmt.Sprintf(`"k%d_score":-1`, i))
	}
	text := strings.Replace(withData("{"+strings.Join(keys, ",")+"}"), `"summary":"",`, "", 1)
	r := sampleOf(text).Judge(state.OutputRecord{}, now)
	if e := r.Entry(nil); r.Omitted != 101 || r.Listed()[0].Severity != Critical || e.Regressions != 300 {
		t.Errorf("omitted %d, first %s, counted %d", r.Omitted, r.Listed()[0].Severity, e.Regressions)
	}
}

func BenchmarkValidate(b *testing.B) {
	for b.Loop() {
		Validate([]byte(sound), nil)
	}
}
