package main

import (
	"fmt"
	"strings"
	"time"

	"evolve/internal/cli"
	"evolve/internal/report"
	"evolve/internal/service/audit"
	"evolve/internal/state/lineage"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
	"evolve/trials"
)

// printAudit prints the history first, so that the answer is what stays on the screen.
func printAudit(env *cli.Env, r *audit.Report) {
	for _, d := range r.Decisions {
		printAudited(env, d)
	}
	if len(r.Decisions) > 0 {
		env.Printf("%s\n\n", env.Paint(terminal.Dim, "What is attested was recorded and has not changed since. The ledger cannot show that it is\n"+
			"true, or who an actor really is. Verdicts, plans and patterns were recomputed from it."))
	}
	printProof(env, r.Proof)
	if r.Skill != nil {
		printStanding(env, r.Skill)
	} else if r.Replayed && len(r.Decisions) == 0 {
		env.Printf("It holds no decision yet.\n")
	}
}

func printAudited(env *cli.Env, d audit.Decision) {
	env.Printf("%s\n", env.Paint(terminal.Bold, fmt.Sprintf("── entry %d, %s: %s in %s", d.Entry, d.Time.Format(time.RFC3339), d.Skill, d.RunID)))
	report.Decision(env, d.Assessment, d.LateVetoes...)
	var rows [][]string
	for _, p := range d.Recomputed.Patterns {
		counts := []string{plain.Count(p.Evidence, "receipt"), plain.Count(p.Runs, "run"), plain.Count(p.Lineages, "lineage")}
		rows = append(rows, []string{p.ID, p.Signature.Symptom + ": " + strings.Join(counts, ", ")})
	}
	if plan := d.Recomputed; plan.PlanEntry > 0 {
		rows = append(rows, []string{"plan " + plan.Plan.Short(), fmt.Sprintf("frozen in entry %d", plan.PlanEntry)})
	}
	env.Printf("\nRecomputed, like the verdict\n")
	plain.Table(env.Stdout, "  ", rows)
	rows = [][]string{{"entry", "what", "on the word of"}}
	for _, a := range d.Attested {
		rows = append(rows, []string{fmt.Sprint(a.Entry), a.What, a.By})
	}
	env.Printf("Attested, not proved\n")
	plain.Table(env.Stdout, "  ", rows)
	env.Printf("\n")
}

func vetoNames(vetoes []trials.Veto) string {
	var names []string
	for _, v := range vetoes {
		names = append(names, v.Reason+" ("+plain.Safe(v.Subject)+")")
	}
	return strings.Join(names, ", ")
}

func printStanding(env *cli.Env, s *lineage.Folder) {
	colour := terminal.Red
	if s.Accepted {
		colour = terminal.Green
	}
	subject := "this exact folder, with"
	if s.Converted != "" {
		subject = "this folder differs only in its line ends (CRLF or LF), as git's core.autocrlf converts them, from a version on record.\nThat version, with"
	}
	env.Printf("\n%s: %s the digest %s, ", env.Paint(colour, s.Answer), subject, s.Digest.Short())
	where := fmt.Sprintf("%s in %s, entry %d", s.CandidateID, s.RunID, s.Entry)
	switch s.Answer {
	case lineage.Unknown:
		env.Printf("was not accepted.\n")
		if s.BaselineOf == "" {
			env.Printf("It is unknown: no candidate has that digest, and a change to any file gives another.\n")
		}
	case lineage.Undecided:
		env.Printf("was not accepted.\nIt is registered, and no decision on it stands yet.\n")
	case lineage.Overturned, string(trials.ShadowAccepted):
		env.Printf("was SHADOW_ACCEPTED, on attempt %d (%s).\n", s.Attempt, where)
	default:
		env.Printf("was not accepted (%s).\n", where)
	}
	for _, o := range s.Against {
		but := env.Paint(terminal.Red, "But")
		switch {
		case o.Entry > 0:
			env.Printf("%s the same content was later REJECTED in %s, entry %d: %s.\n", but, o.RunID, o.Entry, strings.Join(o.Reasons, ", "))
		case len(o.Vetoes) > 0:
			env.Printf("%s the same content is vetoed in %s: %s.\n", but, o.RunID, vetoNames(o.Vetoes))
		default:
			env.Printf("%s the results in %s reject the same content, though no decision is on record: %s.\n", but, o.RunID, strings.Join(o.Reasons, ", "))
		}
	}
	printPlace(env, s)
	if s.Accepted {
		env.Printf("That is evidence, not permission to ship: release_authority=false.\n")
	}
}

// printPlace says which version of a folder's skill is current.
func printPlace(env *cli.Env, f *lineage.Folder) {
	if f.BaselineOf != "" && f.Answer == lineage.Unknown {
		env.Printf("It is the baseline of %s.\n", f.BaselineOf)
	}
	switch {
	case f.IsCurrent:
		env.Printf("It is the current version of %s: %s.\n", f.Skill, report.AcceptedVersion(f.Current))
	case f.Current != nil:
		env.Printf("The current version of %s, the last accepted, is %s.\n", f.Skill, report.AcceptedVersion(f.Current))
	case f.SkillKnown:
		env.Printf("No version of %s stands accepted.\n", f.Skill)
	default:
		env.Printf("The ledger has no run about its skill.\n")
	}
}
