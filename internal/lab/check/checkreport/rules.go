package checkreport

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"evolve/internal/cli"
	"evolve/internal/lab/check/rules"
	"evolve/internal/text/mdtext"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
)

// Explain prints one rule in full.
func Explain(env *cli.Env, r rules.Rule) {
	env.Printf("%s  %s\n\n%s\n\n", env.Paint(terminal.Bold, string(r.ID)), r.Title, r.Why)
	plain.Table(env.Stdout, "", [][]string{
		{"remedy", r.Remedy},
		{"severity", level(r.Severity)},
		{"evaluator", cmp.Or(string(r.Evaluator), "the audit itself")},
		{"fails gate", cmp.Or(string(r.Gate), "none by itself")},
		{"repair", cmp.Or(string(r.Repair)+onRequest(r.Repair), "none")},
		{"source", r.Source},
	})
}

// RuleList prints one line for each rule.
func RuleList(env *cli.Env) {
	var rows [][]string
	for _, r := range rules.All() {
		rows = append(rows, []string{string(r.ID), level(r.Severity), r.Title})
	}
	plain.Table(env.Stdout, "", rows)
}

// RulesPage writes every rule as Markdown.
func RulesPage(w io.Writer) {
	fmt.Fprint(w, "# Rules of `evolve-lab check`\n\n",
		"An error breaches the specification or really breaks something. A warning is house policy or a likely fault. A note costs nothing.\n",
		"One finding fails the gate named beside its severity; the others only lower the score.\n")
	all := rules.All()
	for len(all) > 0 {
		evaluator := all[0].Evaluator
		rows := [][]string{{"Rule", "Severity", "Finding and reason", "Remedy", "Source"}}
		for ; len(all) > 0 && all[0].Evaluator == evaluator; all = all[1:] {
			r := all[0]
			severity, remedy := level(r.Severity), r.Remedy
			if r.Style {
				severity += ", style"
			}
			if r.Gate != "" {
				severity += ", `" + string(r.Gate) + "`"
			}
			if r.Repair != "" {
				remedy += " Repair: `" + string(r.Repair) + "`" + onRequest(r.Repair) + "."
			}
			rows = append(rows, []string{string(r.ID), severity, "**" + r.Title + ".** " + r.Why, remedy, strings.ToUpper(r.Source[:1]) + r.Source[1:]})
		}
		fmt.Fprintf(w, "\n## %s\n\n%s", cmp.Or(string(evaluator), "The audit itself"), mdtext.Table(rows))
	}
}

func onRequest(a rules.Action) string {
	if a == rules.AlignName {
		return ", only if named with --repair"
	}
	return ""
}
