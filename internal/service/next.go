package service

import (
	"fmt"
	"strings"

	"evolve/internal/state"
	"evolve/trials"
)

// nextSteps returns the commands that take the target's work further. Words in
// capitals are for the user to fill in.
func (s Session) nextSteps(st *state.State, t Target) ([]string, error) {
	run, err := st.Run(t.Run)
	if err != nil {
		return nil, err
	}
	g := guide{state: st, spell: s.Spell, run: run}
	if t.Candidate == "" {
		return g.forRun(), nil
	}
	c, err := st.Candidate(t.Run, t.Candidate)
	if err != nil {
		return nil, err
	}
	return g.forCandidate(c), nil
}

// A guide spells commands, with the ids only where they are needed.
type guide struct {
	state *state.State
	spell func(string) string
	run   state.Run
}

func (g guide) command(verb, ids, rest string) string {
	command := strings.TrimSpace("evolve " + verb + ids + " " + rest)
	if g.spell == nil {
		return command
	}
	return g.spell(command)
}

func (g guide) runIDs() string {
	if picked, err := g.state.PickRun(""); err == nil && picked.Run == g.run.Run {
		return ""
	}
	return " --run-id " + g.run.Run
}

func (g guide) forRun() []string {
	ids := g.runIDs()
	switch run := g.run; {
	case run.Closed:
		return []string{g.command("report", ids, "")}
	case run.Receipts == 0:
		return []string{g.command("ingest", ids, "--results BASELINE-RUNS --by ACTOR@LINEAGE")}
	case !run.Compiled:
		return []string{g.command("compile", ids, "")}
	case !run.Eligible:
		return []string{g.command("ingest", ids, "--results OTHER-BASELINE-RUNS --by OTHER-ACTOR@OTHER-LINEAGE")}
	}
	return []string{g.command("register", ids, "--skill EDITED-DIR --by ACTOR@LINEAGE")}
}

func (g guide) forCandidate(c state.Candidate) []string {
	if c.Final() {
		return []string{g.command("report", g.runIDs(), "")}
	}
	var ids string
	if picked, err := g.state.PickCandidate("", ""); err != nil || picked.Stamp.Seq != c.Stamp.Seq {
		ids = " --run-id " + c.Run.Run + " --candidate-id " + c.ID
	}
	a := g.state.Assess(c)
	plan, _ := c.Plan()
	cases := "--results BASELINE-RUNS"
	if plan.Request.Catalog != nil {
		cases = "--catalog CATALOG"
	}
	switch {
	case !c.Testing() && a.Inconclusive():
		size := ""
		if n, ok := a.NextCases(); ok {
			size = fmt.Sprintf(" --cases %d", min(n, c.Run.Contract.MaxTestsPerPhase))
		}
		return []string{g.command("plan", ids, cases+"-WITH-NEW-CASES"+size)}
	case !c.Testing() && len(c.Plans) > 0:
		return []string{g.command("plan", ids, cases+"-WITH-MORE-CASES")}
	case !c.Testing():
		return []string{g.command("plan", ids, cases)}
	case a.Verdict == trials.NeedsEvidence && len(a.Owed) > 0:
		record := "--phase " + string(a.Owed[0].Phase) + " --by REVIEWER@LINEAGE BASELINE-RUNS CANDIDATE-RUNS"
		if plan.Request.Catalog != nil && len(g.state.Measurements(c)) == 0 {
			record = "--result " + strings.ToUpper(string(a.Owed[0].Phase)) + "-RESULT.json"
		}
		return []string{g.command("plan", ids, "--todo"), g.command("record", ids, record)}
	case a.Verdict == trials.NeedsEvidence && len(a.UnresolvedTrials) > 0:
		return []string{g.command("trial resolve", "", "--packet PACKET.json --sealed SEALED.json --evaluation EVALUATION.json")}
	}
	return []string{g.command("decide", ids, "")}
}
