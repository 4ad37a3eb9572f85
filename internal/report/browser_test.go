package report

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"evolve/internal/dev/browser"
	"evolve/internal/evals"
	"evolve/internal/evals/compare"
	"evolve/trials"
	"evolve/trials/stats"
)

func TestMain(m *testing.M) { browser.Main(m) }

func open(t *testing.T, d Document) *browser.Tab {
	t.Helper()
	return browser.Chromium(t).Open(t, []byte(d.HTML()))
}

// firstScreen returns the text that shows before any scrolling.
func firstScreen(b *browser.Tab) string {
	return b.Eval(`[...document.querySelectorAll("h1, h2, h3, p, li")]
		.filter(e => e.checkVisibility() && e.getBoundingClientRect().bottom <= innerHeight).map(e => e.innerText).join("\n")`)
}

func visible(b *browser.Tab, selector string) string {
	return b.Eval(`[...document.querySelectorAll("` + selector + `")].filter(e => e.checkVisibility()).length`)
}

// compared compares one run of each named case. scores returns a case's two, out of 100.
func compared(t *testing.T, names []string, scores func(c int) (baseline, candidate int64)) Document {
	var arms [2]evals.List
	for c, label := range names {
		baseline, candidate := scores(c)
		for arm, score := range []int64{baseline, candidate} {
			arms[arm] = append(arms[arm], evals.Row{Case: evals.CaseID(label), Label: label, Scored: true, Score: stats.NewRatio(score, 100)})
		}
	}
	c, err := compare.Arms(arms[0], arms[1], compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return Comparison(c, "old.csv", "new.csv")
}

// longNames differ only in the middle, as tests of one method in many classes do.
func longNames(n int) (all []string) {
	for i := range n {
		all = append(all, fmt.Sprintf("org.example.broker.service.persistent.Topic%04dTest.testEveryMessageIsAcknowledgedOnceAfterARestart", i))
	}
	return all
}

// mostlyRising has half of the cases rise, a tenth fall a little, and the rest tie.
func mostlyRising(c int) (baseline, candidate int64) {
	return 50, []int64{100, 100, 100, 75, 75, 50, 50, 50, 50, 40}[c%10]
}

func TestTheFirstScreenTellsAColleague(t *testing.T) {
	none := trials.Outside{}
	for name, tc := range map[string]struct {
		d    Document
		want []string
	}{
		"accepted": {runOf(improved()).Document(), []string{"notes: the edit candidate-1 against the version before", "BETTER", "“Shadow” means"}},
		"rules-1":  {runOf(assess(t, 1, "wwwww === wwwww", none)).Document(), []string{"SHADOW_ACCEPTED", "won 10 of 10", "wins the case", "“Shadow” means"}},
		"rejected": {runOf(assess(t, 1, "wl=== === =====", none)).Document(), []string{"REJECTED", "did not help", "keep the baseline"}},
		"compare":  {compared(t, longNames(20), mostlyRising), []string{"new.csv against old.csv", "BETTER", "confirm it on new runs"}},
	} {
		t.Run(name, func(t *testing.T) {
			b := open(t, tc.d)
			b.Snap("report-" + name)
			mustContain(t, firstScreen(b), append(tc.want, "(the candidate)", "(the baseline)", "What happens next")...)
			mustContain(t, b.Eval("document.title"), " against ")
			text, glossary := b.Eval("document.body.innerText"), b.Eval(`[...document.querySelectorAll("section:last-of-type dt")].map(e => e.textContent)`)
			for _, word := range []string{"bar", "pair", "ledger", "interval"} {
				if strings.Contains(text, " "+word) && !strings.Contains(glossary, word) {
					t.Errorf("%q is used, and not among %s", word, glossary)
				}
			}
			if odd := regexp.MustCompile(`-0%|-0\.0\b|\de-\d|once in \d+\.\d|p [=≤]|preservation`).FindString(text); odd != "" {
				t.Errorf("the page says %q", odd)
			}
		})
	}
}

func TestAVetoedCandidateLeadsWithWhatBroke(t *testing.T) {
	overturned := runOf(improved())
	overturned.since["candidate-1"] = objections{vetoes: []trials.Veto{labVeto}}
	kept := trials.Outside{Vetoes: []trials.Veto{{Reason: trials.PreservationRegression, Subject: "p2"}}}
	for want, r := range map[string]RunReport{
		"broke task-0000":           runOf(breaking()),
		"broke p2":                  runOf(assess(t, 1, "wwwww =L= wwwww", kept)),
		"found pipe-to-shell":       runOf(improved(labVeto)),
		"acceptance does not stand": overturned,
	} {
		b := open(t, r.Document())
		b.Snap("report-" + strings.ReplaceAll(want, " ", "-"))
		mustContain(t, b.Text("header.bad .summary"), want)
		mustLack(t, firstScreen(b), "won ", "BETTER")
		if headers, green := visible(b, "header"), visible(b, "header.good, .figures"); headers != "1" || green != "0" {
			t.Errorf("where it %s, the page has %s verdicts, and shows a gain off %s times", want, headers, green)
		}
	}
}

func TestTheEvidenceIsDrawnAgainstItsBar(t *testing.T) {
	const aboveTheBar = `[...document.querySelectorAll(".evidence figure")].map(f =>
		f.querySelector("polyline").getBoundingClientRect().top <= f.querySelector(".bar").getBoundingClientRect().top)`
	for want, a := range map[string]trials.Assessment{
		"true,false":  improved(),
		"false,false": tested(trials.GoalBetter, 3, 1, trials.Outside{}, always(25, 100)),
		"false,true":  tested(trials.GoalBetter, 12, 2, trials.Outside{}, always(75, 25)),
	} {
		b := open(t, runOf(a).Document())
		b.Snap("report-evidence-" + string(a.Finding))
		if got := b.Eval(aboveTheBar); got != want {
			t.Errorf("at %s the gain and the harm reach their bars: %s, want %s", a.Finding, got, want)
		}
	}
}

func TestEveryOneOfAThousandCasesCanBeReached(t *testing.T) {
	for name, d := range map[string]Document{
		"report":  runOf(tested(trials.GoalBetter, 1000, 1, trials.Outside{}, mostlyRising)).Document(),
		"compare": compared(t, longNames(1000), mostlyRising),
	} {
		b := open(t, d)
		if got := b.Eval(`[...document.querySelectorAll(".distribution .count")].map(e => e.textContent)`); got != "100,400,200,300" {
			t.Errorf("%s: the distribution counts %s", name, got)
		}
		if falls, rises, ties := visible(b, ".case b.bad"), visible(b, ".case b.good"), visible(b, ".case b.neutral"); falls+rises+ties != "12123" {
			t.Errorf("%s: at first it draws %s falls, %s rises and %s ties", name, falls, rises, ties)
		}
		for range 3 {
			b.ClickOn(".chart details:not([open]) summary")
		}
		names := b.Eval(`new Set([...document.querySelectorAll(".case code")].filter(e => e.checkVisibility()).map(e => e.textContent)).size`)
		if names != "1000" {
			t.Errorf("%s: unfolded, it shows %s different names", name, names)
		}
	}
}

func TestPagesFitAPhone(t *testing.T) {
	for name, d := range map[string]Document{
		"report":  runOf(improved(), breaking(), assess(t, 1, "wwwww === ww===", trials.Outside{})).Document(),
		"compare": compared(t, longNames(40), mostlyRising),
	} {
		b := open(t, d)
		b.Resize(340, 2400)
		b.Eval(`document.querySelectorAll("details").forEach(e => e.open = true)`)
		b.Snap("report-narrow-" + name)
		b.WantFit()
	}
}

func TestPrintKeepsEveryRowWhole(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("needs pdftotext, of poppler-utils")
	}
	printed := func(d Document) string {
		b := open(t, d)
		text, err := exec.CommandContext(t.Context(), "pdftotext", "-layout", b.Write("page.pdf", b.Print()), "-").Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	// A phone's layout would put each cell of a table on a line of its own.
	report := printed(runOf(improved()).Document())
	if !regexp.MustCompile(`attempt +goal +candidate`).MatchString(report) || !regexp.MustCompile(`baseline skill +[0-9a-f]{64}`).MatchString(report) {
		t.Errorf("the tables are not printed as tables, folded ones too:\n%s", report)
	}

	var tall []string // rows of several lines each, so that most ends of pages fall within one
	for i := range 40 {
		tall = append(tall, fmt.Sprintf("BEGIN %d%s END", i, strings.Repeat(" and so on", 20+i)))
	}
	pages, rows := strings.Split(printed(compared(t, tall, mostlyRising)), "\f"), 0
	for i, page := range pages[1:] { // the first also lists names in a sentence
		starts, ends, scores := strings.Count(page, "BEGIN"), strings.Count(page, "END"), strings.Count(page, "0.50 →")
		if starts != ends || starts != scores {
			t.Errorf("page %d has %d starts of names, %d ends and %d scores", i+2, starts, ends, scores)
		}
		rows += scores
	}
	rows += len(regexp.MustCompile(`0.50 → [\d.]+ +[-+\d]`).FindAllString(pages[0], -1))
	if rows != len(tall) || len(pages) < 4 {
		t.Errorf("%d cases are printed, on %d pages", rows, len(pages)-1)
	}
}
