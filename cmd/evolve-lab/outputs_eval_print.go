package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/lab/outputs"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
)

// reportFolder is where --report writes.
const reportFolder = "reports/eval-lab"

func (o outputsEvalOptions) writeReport(e outputs.Evaluation, when time.Time) (paths []string, err error) {
	text := files.Bytes([]byte(e.Markdown(when)))
	if o.out != "" {
		return []string{o.out}, files.CreateFile(o.out, 0o644, text)
	}
	if !o.report {
		return nil, nil
	}
	stem := filepath.Join(reportFolder, when.UTC().Format("eval_report_2006-01-02_1504"))
	if err := os.MkdirAll(filepath.Dir(stem), 0o755); err != nil {
		return nil, err
	}
	for name, n := stem+".md", 2; ; name, n = fmt.Sprintf("%s_%d.md", stem, n), n+1 {
		if err := files.CreateFile(name, 0o644, text); !fault.Is(err, "output-exists") {
			return []string{name}, err
		}
	}
}

func (o outputsEvalOptions) print(env *cli.Env, e outputs.Evaluation, paths []string, started time.Time) error {
	next := o.next(env, e)
	if env.JSON {
		envelope := outputs.Wrap(e.Status(), e.Summary(), e, next, started)
		envelope.Output.Files = paths
		return env.PrintJSON(envelope)
	}
	colours := map[string]terminal.Colour{outputs.Pass: terminal.Green, outputs.Fail: terminal.Red, outputs.Error: terminal.Yellow}
	for _, r := range e.Results {
		env.Printf("%s %s: %s\n", env.Paint(colours[r.Verdict], fmt.Sprintf("%-5s", strings.ToUpper(r.Verdict))), r.Skill, plain.Safe(r.Headline()))
		printOutputFindings(env, r.Told())
		if r.Omitted > 0 {
			env.Printf("  and %d more\n", r.Omitted)
		}
		if r.Recorded != "" {
			env.Printf("  recorded for skill digest %s\n", r.Recorded.Short())
		}
		if r.CheckoutOf != "" {
			env.Printf("  and for %s, which differs only in its line ends\n", r.CheckoutOf.Short())
		}
		if r.MayBeCRLF {
			env.Printf("  CRLF line ends can stop a script, so this does not count against the version with LF; to judge that, check it out with LF\n")
		}
	}
	env.Printf("\n%s\n", e.Summary())
	for _, file := range paths {
		env.Printf("report: %s\n", plain.Safe(file))
	}
	env.Next(next...)
	return nil
}

func (o outputsEvalOptions) next(env *cli.Env, e outputs.Evaluation) (steps []string) {
	var broken, changed, unset string
	for _, r := range e.Results {
		switch {
		case r.Doubted:
			changed += " " + r.Skill
		case r.Verdict == outputs.Error || r.Breaks() || r.Problem != "":
			broken += " " + r.Skill
		case r.Verdict == outputs.Fail:
			changed += " " + r.Skill
		case r.ComparedWith == 0 && !r.BaselineUpdated:
			unset += " " + r.Skill
		}
	}
	add := func(names, flag, why string) {
		if names != "" {
			steps = append(steps, env.Command("evolve-lab outputs eval"+names+o.flags()+flag)+"   # "+why)
		}
	}
	add(broken+changed, "", "once it is fixed")
	add(changed, " --update-baseline", "if the change is intended")
	add(unset, " --update-baseline", "to hold later outputs to this one")
	return steps
}
