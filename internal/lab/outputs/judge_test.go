package outputs

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"evolve/contracts/fault"
	_ "evolve/internal/dev/seeded"
	"evolve/internal/state"
	"evolve/schemas"
)

var now = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

const sound = `{"status":"success","skill_name":"triage","skill_version":"1.2.0","timestamp":"2026-06-01T11:00:00Z",
"duration_ms":40,"tokens_used":{"input":7,"output":3,"total":10},
"output":{"summary":"two tickets","next_steps":["reply"],"data":{"open":2,"score":1,"weight":0.5,"owner":null,"queue":"billing",
"a":{"b":{"c":{"d":{"e":true}}}},"tickets":[{"id":1,"tags":["x"],"note":"n"},{"id":2,"tags":[]}]}}}`

// edited returns sound with each old text, which must be there, replaced by the new.
func edited(t testing.TB, pairs ...string) string {
	t.Helper()
	text := sound
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("no %s to replace", pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return text
}

func withData(data string) string {
	return `{"status":"success","skill_name":"s","skill_version":"1.0.0","timestamp":"2026-01-01T00:00:00Z","output":{"summary":"","data":` + data + `}}`
}

func sampleOf(text string, maps ...string) *Sample {
	return &Sample{Skill: Skill{Name: "triage", Maps: maps}, text: []byte(text)}
}

type failer interface{ Fatalf(string, ...any) }

// baselineOf goes through the ledger's own schema and secret screen.
func baselineOf(t failer, x *Sample) (record state.OutputRecord) {
	r := x.Judge(state.OutputRecord{}, now)
	r.Accept()
	if !r.BaselineUpdated {
		t.Fatalf("not a baseline: %s %v", r.Problem, r.Findings)
	}
	record.Seq, record.Request = 1, r.Entry(nil)
	if _, err := state.Outputs.New("", record.Request); err != nil {
		t.Fatalf("the ledger would refuse it: %v", err)
	}
	return record
}

func spell(findings []Finding) string {
	var list []string
	for _, f := range findings {
		list = append(list, fmt.Sprint(f.Severity, " ", f.Kind, " ", f.Field))
	}
	return strings.Join(list, "; ")
}

func TestSeverities(t *testing.T) {
	const content = "; LOW content_changed output"
	baseline := baselineOf(t, sampleOf(sound))
	for name, tc := range map[string]struct {
		edit []string
		want string
	}{
		"no change":            {nil, ""},
		"only the clock moved": {[]string{"11:00:00Z", "11:30:00Z", `"duration_ms":40`, `"duration_ms":55`}, ""},

		"required field vanished": {[]string{`"skill_name":"triage",`, ""}, "CRITICAL field_missing skill_name"},
		"summary vanished":        {[]string{`"summary":"two tickets",`, ""}, "CRITICAL field_missing output.summary"},
		"summary is null":         {[]string{`"two tickets"`, "null"}, "CRITICAL field_missing output.summary"},
		"token total vanished":    {[]string{`,"total":10`, ""}, "CRITICAL field_missing tokens_used.total"},
		"all token counts vanished": {[]string{`"tokens_used":{"input":7,"output":3,"total":10},`, ""},
			"CRITICAL field_missing tokens_used.total; MEDIUM field_missing tokens_used"},
		"type changed outside the contract": {[]string{`"open":2`, `"open":"2"`}, "CRITICAL type_changed output.data.open"},
		"type changed seven deep":           {[]string{`"e":true`, `"e":"yes"`}, "CRITICAL type_changed output.data.a.b.c.d.e"},
		"type changed in one element":       {[]string{`"id":2`, `"id":"2"`}, "CRITICAL type_changed output.data.tickets[].id"},
		"type changed in a nested array":    {[]string{`"tags":[]`, `"tags":[7]`}, "CRITICAL type_changed output.data.tickets[].tags[]"},
		"object became an array":            {[]string{`{"b":{"c":{"d":{"e":true}}}}`, "[1]"}, "CRITICAL type_changed output.data.a"},
		"integer became a fraction":         {[]string{`"open":2`, `"open":2.5`}, "CRITICAL type_changed output.data.open"},
		"success became error":              {[]string{`"success"`, `"error"`}, "CRITICAL status_changed status"},
		"status outside its enum":           {[]string{`"success"`, `"ok"`}, "CRITICAL enum_invalid status"},

		"negative score":         {[]string{`"score":1`, `"score":-0.2`}, "HIGH value_aberrant output.data.score" + content},
		"future timestamp":       {[]string{"2026-06-01T11", "2026-06-01T13"}, "HIGH value_aberrant timestamp"},
		"a minute of clock skew": {[]string{"11:00:00Z", "12:01:00Z"}, ""},
		"not a timestamp":        {[]string{"2026-06-01T11:00:00Z", "banana"}, "HIGH schema_violation timestamp"},
		"too many tokens":        {[]string{`"input":7`, `"input":200000`, `"total":10`, `"total":200003`}, "HIGH value_aberrant tokens_used.total"},
		"tokens do not add up":   {[]string{`"total":10`, `"total":11`}, "HIGH value_aberrant tokens_used"},
		"too slow":               {[]string{`"duration_ms":40`, `"duration_ms":300001`}, "HIGH value_aberrant duration_ms"},
		"negative duration":      {[]string{`"duration_ms":40`, `"duration_ms":-1`}, "HIGH schema_violation duration_ms"},
		"success became partial": {[]string{`"success"`, `"partial"`}, "HIGH status_changed status"},

		"optional field vanished":      {[]string{`"duration_ms":40,`, ""}, "MEDIUM field_missing duration_ms"},
		"optional field is null":       {[]string{`"billing"`, "null"}, "MEDIUM field_missing output.data.queue"},
		"subtree vanished, told once":  {[]string{`{"c":{"d":{"e":true}}}`, "{}"}, "MEDIUM field_missing output.data.a.b.c"},
		"vanished from one element":    {[]string{`"id":2,`, ""}, "MEDIUM field_missing output.data.tickets[].id"},
		"rare field vanished from all": {[]string{`,"note":"n"`, ""}, "MEDIUM field_missing output.data.tickets[].note"},
		"null gained a type":           {[]string{`"owner":null`, `"owner":"kim"`}, "MEDIUM type_changed output.data.owner"},

		"content changed":         {[]string{"two tickets", "2 tickets"}, content[2:]},
		"rare field moved":        {[]string{`,"note":"n"`, "", `"id":2`, `"id":2,"note":"m"`}, content[2:]},
		"fraction happens whole":  {[]string{`"weight":0.5`, `"weight":1`}, content[2:]},
		"whole score is fraction": {[]string{`"score":1`, `"score":0.75`}, content[2:]},
		"new subtree, told once":  {[]string{`"open":2`, `"open":2,"new":{"x":1}`}, "LOW field_added output.data.new"},
		"array emptied":           {[]string{`["reply"]`, "[]"}, "LOW content_changed output.next_steps"},
	} {
		t.Run(name, func(t *testing.T) {
			r := sampleOf(edited(t, tc.edit...)).Judge(baseline, now)
			if got := spell(r.Told()); got != tc.want {
				t.Errorf("got  %s\nwant %s", got, tc.want)
			}
			exit := fault.Done // everything below CRITICAL only warns
			if strings.HasPrefix(tc.want, "CRITICAL") {
				exit = fault.Refused
			}
			if got := Sum([]*Judgement{r}).Exit(); got != exit {
				t.Errorf("exit %d, want %d", got, exit)
			}
			if _, err := state.Outputs.New("", r.Entry(nil)); err != nil {
				t.Errorf("the ledger would refuse it: %v", err)
			}
		})
	}
}

func TestRegressionAsJSON(t *testing.T) {
	r := sampleOf(edited(t, `,"total":10`, "")).Judge(baselineOf(t, sampleOf(sound)), now)
	const want = `[{"expected":"integer","field":"tokens_used.total","got":null,"kind":"field_missing",` +
		`"message":"tokens_used.total has vanished; it was integer","path":"tokens_used.total","severity":"CRITICAL","skill":"triage"}]`
	if got := string(schemas.Canonical(Sum([]*Judgement{r}).Regressions)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAbsurdValuesNeedNoBaseline(t *testing.T) {
	for data, absurd := range map[string]bool{
		`{"rows":[{"qualityScore":3},{"qualityScore":-3}]}`: true,
		`{"scores":{"style":-1}}`:                           true,
		`{"scores":[0.2,-1]}`:                               true,
		`{"error_count":-1}`:                                true,
		`{"created_at":"2031-01-01T00:00:00+02:00"}`:        true,
		`{"timestamp":"2031-01-01 00:00:00"}`:               true,
		`{"score":-0.0}`:                                    false,
		`{"score_delta":-1,"z_score":-2,"balance":-5}`:      false,
		`{"expires_at":"2031-01-01T00:00:00Z"}`:             false,
		`{"next_run_timestamp":"2031-01-01T00:00:00Z"}`:     false,
		`{"created_at":"2026-06-01T21:00:00"}`:              false, // it is evening in Tokyo
	} {
		r := sampleOf(withData(data)).Judge(state.OutputRecord{}, now)
		if got := strings.HasPrefix(spell(r.Findings), "HIGH value_aberrant"); got != absurd {
			t.Errorf("%s: %s", data, spell(r.Findings))
		}
	}
}

func TestOwnSchemaMakesALossCritical(t *testing.T) {
	own, err := compile([]byte(`{"properties":{"output":{"properties":{"data":{"properties":{"tickets":{"items":{"$ref":"#/$defs/ticket"}}}}}}},
		"$defs":{"ticket":{"required":["id"]}}}`), "own.json")
	if err != nil {
		t.Fatal(err)
	}
	x := sampleOf(edited(t, `"id":2,`, ""))
	x.schema = own
	if got := spell(x.Judge(baselineOf(t, sampleOf(sound)), now).Told()); got != "CRITICAL field_missing output.data.tickets[].id" {
		t.Error(got)
	}
}

func TestMaps(t *testing.T) {
	baseline := baselineOf(t, sampleOf(withData(`{"a.go":{"lines":1}}`), "output.data"))
	for data, want := range map[string]string{
		`{"b.go":{"lines":2},"c.go":{"lines":3}}`: "LOW content_changed output",
		`{"b.go":{"lines":"2"}}`:                  "CRITICAL type_changed output.data.*.lines",
		`{}`:                                      "LOW content_changed output.data",
	} {
		if got := spell(sampleOf(withData(data), "output.data").Judge(baseline, now).Findings); got != want {
			t.Errorf("%s: %s", data, got)
		}
	}
}

func TestAccept(t *testing.T) {
	baseline := baselineOf(t, sampleOf(sound))
	wide := make([]string, maxFields)
	for i := range wide {
		wide[i] = fmt.Sprintf(`"k%d":1`, i)
	}
	for name, tc := range map[string]struct {
		text, problem string
		expectError   bool
	}{
		"an intended breaking change": {text: edited(t, `"open":2`, `"open":"2"`)},
		"an expected error":           {text: edited(t, `"success"`, `"error"`), expectError: true},
		"a failed run":                {text: edited(t, `"success"`, `"error"`), problem: "expect_error"},
		"a breach of the contract":    {text: edited(t, `"skill_name":"triage",`, ""), problem: "breaks the contract"},
		"no JSON":                     {text: "oops", problem: "breaks the contract"},
		"keys that are data":          {text: withData("{" + strings.Join(wide, ",") + "}"), problem: "keys of output.data are data"},
	} {
		x := sampleOf(tc.text)
		x.Skill.ExpectError = tc.expectError
		r := x.Judge(baseline, now)
		r.Accept()
		accepted := tc.problem == ""
		if r.BaselineUpdated != accepted || (r.Verdict == Pass) != accepted || !strings.Contains(r.Problem, tc.problem) {
			t.Errorf("%s: %s, updated %v, %q", name, r.Verdict, r.BaselineUpdated, r.Problem)
		}
		if blocking := slices.ContainsFunc(r.LabReport().Findings, func(f state.LabFinding) bool { return f.Blocking }); blocking == accepted {
			t.Errorf("%s: blocking is %v", name, blocking)
		}
	}
}

func TestAnOutputTooWideToCompareIsAnError(t *testing.T) {
	var keys strings.Builder
	for i := range 2 * maxSlots {
		fmt.Fprintf(&keys, `"file%d":1,`, i)
	}
	r := sampleOf(edited(t, `"open"`, keys.String()+`"open"`)).Judge(baselineOf(t, sampleOf(sound)), now)
	if r.Verdict != Error || len(r.Findings) > 0 || len(r.doc.shape.slots) > maxSlots+20 {
		t.Errorf("%s with %d slots: %s", r.Verdict, len(r.doc.shape.slots), spell(r.Findings))
	}
}

func TestTheLedgerHoldsNoValues(t *testing.T) {
	token := "ghp_" + strings.Repeat("a", 20)
	private := []string{"kim@example.org", "/srv/books.csv", token, "4111111111111111", "user_90210", "clé"}
	data := `{"plain_key":"hunter two","amount":987654`
	for _, key := range private {
		data += fmt.Sprintf(",%q:1", key)
	}
	baseline := baselineOf(t, sampleOf(withData(data+"}")))
	r := sampleOf(withData(strings.ReplaceAll(data, ":1", ":true")+"}")).Judge(baseline, now)
	stored := string(schemas.Canonical([]any{baseline.Request, r.Entry(nil), r.LabReport()}))
	for _, text := range append(private, "hunter", "987654,") {
		if strings.Contains(stored, text) {
			t.Errorf("%q would be stored", text)
		}
	}
	if shown := spell(r.Findings); len(r.Findings) != len(private) || !strings.Contains(shown, `output.data."clé"`) || strings.Contains(shown, token) {
		t.Errorf("shown as %s", shown)
	}
	if !strings.Contains(stored, "output.data.plain_key") {
		t.Error("a plain key was digested")
	}
}

func anyJSON(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{rapid.SampledFrom([]any{nil, true, "text", 1, 0.5})}
	if depth > 0 {
		inner, keys := anyJSON(depth-1), rapid.SampledFrom([]string{"a", "b", "0", "", "a.b", "[]", "*"})
		choices = append(choices, rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(keys, inner, 0, 3).AsAny())
	}
	return rapid.OneOf(choices...)
}

func TestAnOutputNeverDiffersFromItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := anyJSON(4).Draw(t, "data")
		baseline := baselineOf(t, sampleOf(withData(string(schemas.Canonical([]any{value})))))
		for want, items := range map[string][]any{"": {value}, "LOW content_changed output": {value, value}} {
			if got := spell(sampleOf(withData(string(schemas.Canonical(items)))).Judge(baseline, now).Findings); got != want {
				t.Fatalf("%d copies: %s", len(items), got)
			}
		}
	})
}

// Whatever a skill prints, the ledger takes the verdict and the envelope meets the contract.
func FuzzJudge(f *testing.F) {
	for _, seed := range []string{sound, "[]", "null", `{"output":[{"":1}]}`, `{"status":1,"tokens_used":[]}`, "", strings.Repeat("[", 100)} {
		f.Add(seed)
	}
	baseline := baselineOf(f, sampleOf(sound))
	f.Fuzz(func(t *testing.T, text string) {
		r := sampleOf(text, "output.data.a").Judge(baseline, now)
		r.Accept()
		if _, err := state.Outputs.New("", r.Entry(nil)); err != nil {
			t.Fatal(err)
		}
		e := Sum([]*Judgement{r})
		if v := Validate(schemas.Canonical(Wrap(e.Status(), e.Summary(), e, nil, now)), nil); !v.Valid {
			t.Fatal(spell(v.Violations))
		}
	})
}

func BenchmarkJudge(b *testing.B) {
	for _, rows := range []int{10, 100_000} {
		text := withData("[" + strings.Repeat(`{"id":12,"score":0.5,"tags":["a","b"],"owner":{"name":"kim"}},`, rows) + "{}]")
		baseline := baselineOf(b, sampleOf(text))
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				sampleOf(text).Judge(baseline, now).Entry(nil)
			}
		})
	}
}
