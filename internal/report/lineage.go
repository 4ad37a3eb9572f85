package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"evolve/internal/state/lineage"
	"evolve/trials"
)

// Lineage explains a skill's versions as the ledger has them.
func Lineage(l lineage.Line) Document {
	top := banner{tone: neutral, verdict: "No accepted version", subject: name(l.Skill)}
	top.summary = say("The ledger has %v of this skill, and no acceptance stands.", count(len(l.Versions), "proposed version"))
	if l.Current != nil {
		top.tone, top.verdict = good, "Current version"
		top.summary = say("%v. The ledger has %v of this skill.", AcceptedVersion(l.Current), count(len(l.Versions), "proposed version"))
	}
	body := []block{top, driftItems(l)}
	if len(l.Versions) > 0 {
		body = append(body, section{"Version by version, newest first", []block{lineageTable(l), aside(say(
			"Each version was tested against an earlier one, or against none; its gain is the measured difference, in points of 100. " +
				"The finding is what the runs show. The decision is SHADOW_ACCEPTED only once someone other than the proposer has made them."))}})
	}
	return Document{
		title:  say("Versions of %v", name(l.Skill)),
		body:   body,
		footer: []block{aside(say("An acceptance is evidence, not permission to ship. %v", noAuthority()))},
	}
}

// AcceptedVersion names a version, and says when it was accepted.
func AcceptedVersion(a *lineage.Accepted) string {
	from := ""
	if a.Commit != "" {
		from = " (commit " + shortCommit(a.Commit) + ")"
	}
	return fmt.Sprintf("%s%s, accepted on %s in %s", a.Digest.Short(), from, a.Time.Format(time.DateOnly), a.RunID)
}

func shortCommit(id string) string { return id[:min(len(id), 10)] }

// driftItems tells of the current version's drift, and of the latest good one's.
func driftItems(l lineage.Line) (items list) {
	for _, v := range l.Versions {
		d := v.Drift
		if d == nil || d != l.Drift && !isCurrent(l, v) {
			continue
		}
		start, known := say("the chain began at %v", name(lineage.BaselineName(d.From))), ""
		if d.FromGain {
			start = say("the last gain, %v", name(d.From.Short()))
		}
		if d.Interval != nil {
			known = " (" + intervalWords(*d.Interval) + ")"
		}
		drift := item{neutral, say("Since %v, %v led to %v. The measured drift is %v points%v; the tests would have let %v pass.",
			start, count(d.Edits, "no-worse edit"), name(v.Name), points(d.Gain), known, points(-d.Allowed))}
		if d.Edits > 1 && d.Gain < 0 {
			drift = item{unclear, say("%v Small losses add up: test it against that version to see what is left.", drift.text)}
		}
		items = append(items, drift)
	}
	return items
}

func isCurrent(l lineage.Line, v lineage.Version) bool {
	return l.Current != nil && v.RunID == l.Current.RunID && v.CandidateID == l.Current.CandidateID
}

func lineageTable(l lineage.Line) table {
	type version = lineage.Version
	newestFirst := slices.Clone(l.Versions)
	slices.Reverse(newestFirst)
	decision := func(v version) line {
		switch {
		case v.Overturned:
			return say("accepted, then overturned")
		case v.Verdict == trials.Rejected:
			return say("%v (%v)", v.Verdict, strings.Join(v.Reasons, ", "))
		case isCurrent(l, v):
			return say("%v, current", v.Verdict)
		}
		return say("%v", cmp.Or(string(v.Verdict), "undecided"))
	}
	against := func(v version) line {
		if v.Upgrade != (trials.Upgrade{}) {
			return say("%v, from model %v to %v", name(lineage.BaselineName(v.Baseline)), name(v.Upgrade.From), name(v.Upgrade.To))
		}
		return name(lineage.BaselineName(v.Baseline))
	}
	runBy := func(v version) line {
		var actors []string
		for _, actor := range v.RunBy {
			actors = append(actors, actor.String())
		}
		return names(actors)
	}
	return tableOf(newestFirst, []column[version]{
		{"version", func(v version) line { return name(v.Name) }},
		{"commit", func(v version) line { return nameIfAny(shortCommit(v.Commit)) }},
		{"against", against},
		{"goal", func(v version) line { return name(string(v.Goal)) }},
		{"finding", func(v version) line { return say("%v", v.Finding) }},
		{"gain", func(v version) line { return ifKnown(v.Gain, points) }},
		{"decision", decision},
		{"run by", runBy},
	}...)
}
