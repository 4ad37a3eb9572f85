package transcripts

import (
	"cmp"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/internal/evals"
	"evolve/patterns"
)

// A Conversation is one independent run of an agent: a transcript with its subagents and its
// resumed or forked copies.
type Conversation struct {
	anchor  string
	members []*Transcript
}

// Conversations groups transcripts into runs. It leaves out, and counts, the subagents
// whose conversation cannot be told: each might pose as a run of its own.
func Conversations(all []Transcript) (runs []Conversation, orphans int) {
	leader := make([]int, len(all))
	find := func(i int) int {
		for leader[i] != i {
			i, leader[i] = leader[i], leader[leader[i]]
		}
		return i
	}
	holder := map[string]int{}
	for i, t := range all {
		leader[i] = i
		for _, id := range t.ids {
			if other, ok := holder[id]; ok {
				leader[find(i)] = find(other)
			}
			holder[id] = i
		}
	}
	groups := map[int][]*Transcript{}
	for i := range all {
		groups[find(i)] = append(groups[find(i)], &all[i])
	}
	for _, members := range groups {
		slices.SortFunc(members, func(a, b *Transcript) int {
			return cmp.Or(strings.Compare(a.start, b.start), strings.Compare(a.anchor, b.anchor), strings.Compare(a.File, b.File))
		})
		if first := slices.IndexFunc(members, func(t *Transcript) bool { return t.anchor != "" }); first >= 0 {
			runs = append(runs, Conversation{members[first].Agent + " " + members[first].anchor, members})
		} else {
			orphans += len(members)
		}
	}
	slices.SortFunc(runs, func(a, b Conversation) int {
		return cmp.Or(strings.Compare(a.members[0].start, b.members[0].start), strings.Compare(a.anchor, b.anchor))
	})
	return runs, orphans
}

// File names the run's first transcript.
func (r Conversation) File() string { return r.members[0].File }

// Receipt returns the run's one receipt for the skill that Read was asked about,
// or false if the run did not use it. Of copies of a conversation, the one that
// went on longest speaks; between it and its subagents, the gravest outcome.
//
// The ids follow from the conversation and the signature alone. So to ingest a
// folder again adds nothing, and a conversation that has since taken another
// turn adds a receipt to the same run.
func (r Conversation) Receipt(skill string, producer contracts.Actor) (patterns.Receipt, bool) {
	var main *Transcript
	var witnesses []*Transcript
	for _, t := range r.members {
		switch {
		case t.use == nil:
		case t.Subagent:
			witnesses = append(witnesses, t)
		case main == nil || cmp.Or(strings.Compare(t.end, main.end), t.Lines-main.Lines) > 0:
			main = t
		}
	}
	if main != nil {
		witnesses = slices.Insert(witnesses, 0, main)
	}
	if len(witnesses) == 0 {
		return patterns.Receipt{}, false
	}
	gravity := func(t *Transcript) int {
		return slices.Index([]patterns.Outcome{patterns.Success, patterns.Recovered, patterns.Failure}, t.signature(skill).Outcome)
	}
	signature := slices.MaxFunc(witnesses, func(a, b *Transcript) int { return gravity(a) - gravity(b) }).signature(skill)
	run := contracts.Sum([]byte("evolve/transcript-run/v1\n" + r.anchor))
	artifact := contracts.Sum([]byte("evolve/transcript/v1\n" + run + "\n" + contracts.DigestOf(signature)))
	return patterns.Receipt{
		SchemaVersion: 1, EvidenceID: "evidence-" + string(artifact[:32]), SourceRunID: "run-" + string(run[:32]),
		SourceKind: patterns.FromTranscript, Producer: producer, Artifact: artifact, Signature: signature,
	}, true
}

func (t *Transcript) signature(skill string) patterns.Signature {
	tool, symptom, outcome := noTool, "none", patterns.Success
	switch u := t.use; {
	case u.loadFailed && !u.loaded:
		tool, symptom, outcome = skillTool, "skill-load-failed", patterns.Failure
	case len(u.failing) > 0:
		tool, symptom, outcome = u.failing[0], "tool-error", patterns.Failure
	case u.loadFailed:
		tool, symptom, outcome = skillTool, "skill-load-failed", patterns.Recovered
	case u.first != "":
		tool, symptom, outcome = u.first, "tool-error", patterns.Recovered
	}
	return patterns.Signature{
		TaskFamily: skill, Role: "agent", ModelFamily: evals.Family(t.use.model), Runtime: t.Agent,
		ToolSurface: string(tool), Environment: "everyday-use", Symptom: symptom, ExpectedBehavior: "runs-without-errors", Outcome: outcome,
	}
}
