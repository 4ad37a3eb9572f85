package packages

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/node"
)

// Status is the result of a check.
type Status string

// The statuses. NotRun is an audit's note, and never appears in a Record.
const (
	Pass        Status = "PASS"
	Fail        Status = "FAIL"
	NotRun      Status = "NOT_RUN"
	NotMeasured Status = "NOT_MEASURED"
)

// A Record is one package in report-v2. Other programs read this format, so
// its keys, their order and its messages are fixed.
type Record struct {
	ReportVersion int    `json:"report_version"`
	Name          string `json:"name"`
	Type          string `json:"type"`
	Static        struct {
		Status       Status          `json:"status"`
		Requirements []string        `json:"requirements"`
		Findings     []StaticFinding `json:"findings"`
	} `json:"static_conformance"`
	Live struct {
		Status     Status   `json:"status"`
		Runner     string   `json:"runner"`
		Dimensions []string `json:"dimensions"`
	} `json:"live_effectiveness"`
	Status   Status          `json:"status"`
	Findings []StaticFinding `json:"findings"`
}

// A StaticFinding is a requirement that a package does not meet.
type StaticFinding struct {
	Severity Severity `json:"severity"` // always Critical
	Message  string   `json:"message"`
}

// newRecord judges a definition; c is nil if there is none.
func newRecord(name string, t *Type, c *skilldir.Content) *Record {
	r := &Record{ReportVersion: 2, Name: name, Type: t.Name, Status: Pass}
	if c == nil {
		r.fail("Missing definition file %s", t.File)
	} else {
		r.frontmatter(t, c)
	}
	if !skilldir.IsKebab(name) {
		r.fail("Package directory '%s' is not kebab-case", name)
	}
	r.Static.Status, r.Static.Findings = r.Status, r.Findings
	r.Static.Requirements = []string{
		"definition file", "valid YAML frontmatter", "type-required frontmatter", "matching package name", "kebab-case package directory",
	}
	r.Live.Status, r.Live.Runner, r.Live.Dimensions = NotMeasured, "scripts/run_evals.py", t.Dimensions
	return r
}

func (r *Record) fail(format string, args ...any) {
	r.Status, r.Findings = Fail, append(r.Findings, StaticFinding{Critical, fmt.Sprintf(format, args...)})
}

func (r *Record) frontmatter(t *Type, c *skilldir.Content) {
	fm := c.Frontmatter()
	switch {
	case c.Binary || !utf8.ValidString(c.Text):
		r.fail("Invalid YAML frontmatter: the file is not UTF-8")
	case whyNoBlock(c) != "":
		r.fail("Invalid YAML frontmatter: No valid YAML frontmatter found")
	case fm.Invalid != nil:
		r.fail("Invalid YAML frontmatter: %v", fm.Invalid)
	case !fm.Strict.IsMap():
		r.fail("Frontmatter must be a mapping")
	default:
		r.fields(t, fm.Strict)
	}
}

// whyNoBlock explains report-v2's "No valid YAML frontmatter found"; "" if it finds one.
func whyNoBlock(c *skilldir.Content) string {
	switch fm := c.Frontmatter(); {
	case c.Mark != skilldir.NoMark:
		return "a byte order mark (BOM) comes before the frontmatter; save the file as UTF-8 without one"
	case fm.Absent != nil:
		return fm.Absent.Error()
	case !strings.HasSuffix(c.Text[:fm.Body], "\n"):
		return "the closing --- needs a line break after it"
	case fm.YAML == "":
		return "the frontmatter is empty"
	}
	return ""
}

func (r *Record) fields(t *Type, fields node.Value) {
	for _, key := range slices.Concat([]string{"name", "description"}, t.Required) {
		if isEmpty(fields.Get(key)) {
			r.fail("Missing required frontmatter field: %s", key)
		}
	}
	if name := spelled(fields.Get("name")); name != r.Name {
		r.fail("Frontmatter name '%s' does not match directory '%s'", name, r.Name)
	}
	if v := spelled(version(fields)); v != "" && !isVersion(v) {
		r.fail("Invalid package version: %s", v)
	}
}

func version(fields node.Value) node.Value {
	if v := fields.Get("metadata").Get("version"); v.IsSet() {
		return v
	}
	return fields.Get("version")
}

func isVersion(v string) bool {
	parts := strings.Split(v, ".")
	return len(parts) == 3 && !slices.ContainsFunc(parts, func(p string) bool { return p == "" || strings.Trim(p, "0123456789") != "" })
}

// isEmpty is report-v2's "missing": absent, null, empty, zero or false.
func isEmpty(v node.Value) bool {
	if b, ok := v.Bool(); ok {
		return !b
	}
	if n, ok := v.Number(); ok {
		return n == 0
	}
	return v.Text() == "" && len(v.Items())+len(v.Pairs()) == 0
}

// spelled writes a scalar as report-v2's messages do, which is Python's way.
func spelled(v node.Value) string {
	if b, ok := v.Bool(); ok {
		return map[bool]string{true: "True", false: "False"}[b]
	}
	if n, ok := v.Number(); ok && strings.Contains(v.Text(), ".") && n != float64(int64(n)) {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	switch {
	case v.Exists() && !v.IsSet():
		return "None"
	case v.IsList() || v.IsMap():
		return "<" + v.Kind() + ">"
	}
	return v.Text()
}

// WriteRecords writes report-v2: a list, indented by two, in ASCII.
func (a *Audit) WriteRecords(w io.Writer) error {
	var records []*Record
	for _, e := range a.Entries {
		if e.Record != nil {
			records = append(records, e.Record)
		}
	}
	data, err := json.Marshal(records, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	out := make([]byte, 0, len(data)+1)
	for _, unit := range utf16.Encode([]rune(string(data))) {
		if unit < utf8.RuneSelf {
			out = append(out, byte(unit))
		} else {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	_, err = w.Write(append(out, '\n'))
	return err
}
