package sidebyside

import (
	_ "embed" // the page
	"fmt"
	"html/template"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"evolve/internal/lab/run"
	"evolve/internal/lab/run/graders"
	"evolve/internal/lab/run/try"
	"evolve/internal/report"
	"evolve/trials"
	"evolve/trials/stats"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyles string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"tone": tone}).Parse(pageSource))
})

// A page is what page.html shows.
type page struct {
	Head                    template.HTML
	Title, Subject, Summary string
	Finding, Tone           string
	Baseline                string // its name
	OwnHarness              bool
	Cases                   []pageCase
}

type pageCase struct {
	try.CaseRuns
	Before, After string // its mean scores
	Move          float64
	Opened        try.Tallies
	Rows          []pagePair
}

type pagePair struct {
	Repeat int
	Move   float64
	Shown  bool // it is unfolded at first
	Runs   [2]pageRun
}

type pageRun struct {
	run.Record
	Score    string
	Facts    string
	Produced []pageFile
}

type pageFile struct {
	graders.File
	Link template.URL
	Text string // if it is short enough to show
}

func newPage(t *try.Test, r try.Summary, cases []try.CaseRuns) page {
	edit := t.Explain(r)
	p := page{
		Title: t.Title, Subject: edit.Subject, Summary: edit.Summary(),
		Baseline: t.BaselineName(), OwnHarness: t.Command != "",
	}
	p.Finding, p.Tone = edit.Headline()
	p.Head = template.HTML(report.Head(p.Finding+": "+p.Title, pageStyles))
	for _, c := range cases {
		p.Cases = append(p.Cases, newCase(t, c))
	}
	return p
}

func (p page) write(w io.Writer) error { return pageTemplate().Execute(w, p) }

// newCase unfolds the first pair that moved as the case did, or else its first.
func newCase(t *try.Test, c try.CaseRuns) pageCase {
	shown := pageCase{CaseRuns: c, Opened: try.Opened(c), Before: "no score", After: "no score"}
	var scored []trials.Pair
	for _, both := range c.Pairs {
		row := pagePair{Repeat: both[0].Repeat, Runs: [2]pageRun{newRun(t, c, both[0]), newRun(t, c, both[1])}}
		before, hasBefore := both[0].Score()
		after, hasAfter := both[1].Score()
		if hasBefore && hasAfter {
			row.Move, scored = after.Sub(before).Float(), append(scored, trials.Pair{Baseline: before, Candidate: after})
		}
		shown.Rows = append(shown.Rows, row)
	}
	if len(scored) > 0 {
		mean := trials.MeanPair(scored)
		shown.Before, shown.After, shown.Move = points(mean.Baseline), points(mean.Candidate), mean.Gain().Float()
	}
	if len(shown.Rows) > 0 {
		typical := slices.IndexFunc(shown.Rows, func(row pagePair) bool { return tone(row.Move) == tone(shown.Move) })
		shown.Rows[max(0, typical)].Shown = true
	}
	return shown
}

// maxShownFile is the size up to which a text file is shown in the page.
const maxShownFile = 8 << 10

func newRun(t *try.Test, c try.CaseRuns, o run.Record) pageRun {
	shown := pageRun{Record: o, Score: "failed", Facts: facts(o)}
	if score, scored := o.Score(); scored {
		shown.Score = points(score)
	} else if o.Lost() {
		shown.Score = "lost"
	}
	for _, file := range o.Files {
		link := url.URL{Path: filesOf(c, o) + "/" + file.Name}
		text := textOf(t, o, file, maxShownFile)
		shown.Produced = append(shown.Produced, pageFile{File: file, Link: template.URL(link.EscapedPath()), Text: text})
	}
	return shown
}

// textOf returns what a run wrote in a file, if that is text of at most limit bytes.
func textOf(t *try.Test, o run.Record, file graders.File, limit int64) string {
	if !file.Kept || file.Size > limit {
		return ""
	}
	content, _ := os.ReadFile(filepath.Join(t.FilesOf(o), filepath.FromSlash(file.Name))) // the file is named all the same
	if !graders.IsText(content) {
		return ""
	}
	return string(content)
}

func facts(o run.Record) string {
	list := []string{fmt.Sprintf("%.1f s", o.Seconds)}
	if o.Tokens != nil {
		list = append(list, fmt.Sprintf("%d tokens", *o.Tokens))
	}
	if o.Cost != nil {
		list = append(list, fmt.Sprintf("$%.3f", *o.Cost))
	}
	if o.Opened != nil {
		list = append(list, map[bool]string{true: "opened the skill", false: "did not open the skill"}[*o.Opened])
	}
	return strings.Join(list, " · ")
}

func points(score stats.Ratio) string { return fmt.Sprintf("%.2f", score.Float()) }

// tone colours a move that is large enough to be worth a look.
func tone(move float64) string {
	switch {
	case move >= 0.1:
		return "good"
	case move <= -0.1:
		return "bad"
	}
	return "neutral"
}
