package report

import "strings"

// howItWasTested follows a page's first sentence, which names the candidate and the baseline.
const howItWasTested = "Both were given the same test cases. Each run of a case is scored from 0 to 1, " +
	"a point is 0.01, and the version with the higher mean score wins the case. Other words are explained at the end."

// terms are the words that a report may use and a newcomer may not know.
var terms = []struct{ word, meaning string }{
	{"skill", "a folder of instructions that an AI agent follows"},
	{"arm", "one side of the comparison: the baseline or the candidate"},
	{"pair", "one run of a case with the baseline, and one with the candidate"},
	{"round", "one pair of every case"},
	{"repeat", "a further run of the same case, since an agent does not answer the same twice"},
	{"bar", "how much evidence it takes to rule out luck"},
	{"interval", "the range that the true gain lies in, 19 times in 20"},
	{"suspect", "a case that fell far, in too few runs to tell harm from luck"},
	{"broken", "of a case: its fall is beyond luck, or a reviewer put it down to the edit"},
	{"token", "the unit in which a model's reading and writing is counted and billed"},
	{"lost run", "one that never reached its task, as in an outage; it has no score"},
	{"veto", "a fault that rejects a candidate whatever its other scores"},
	{"plan", "the cases and terms of a test, frozen before any of its results exist"},
	{"vote", "in a fixed plan, each case that the edit should improve counts once: as a win, a tie or a loss"},
	{"targeted", "of a case: one that the edit was made to improve"},
	{"fresh case", "one that the edit was not made for, which shows whether its gain carries over"},
	{"phase", "half of a fixed plan: the initial one runs the targeted cases, the confirmation one the fresh cases"},
	{"attempt", "one test of one edit; retries must meet a higher bar, or trying often enough would pass anything"},
	{"reviewer", "whoever makes the runs or marks a blind trial, written as name@where"},
	{"blind trial", "a reviewer marks both versions' answers without knowing which is whose"},
	{"hash", "a fingerprint of some content, which any change to it alters"},
	{"ledger", "evolve's log of every result and decision; each entry's hash covers all before it, so a change shows"},
	{"contract", "the terms fixed at the start: the skill, its baseline, and how often luck may pass an edit"},
	{"receipt", "a record of how one run of the baseline went"},
	{"producer", "whoever ran the baseline and recorded its receipts"},
	{"pattern", "something that the baseline keeps doing; it is eligible once independent producers have seen it"},
	{"lineage", "where a producer's judgement comes from: a machine, a team or a model's vendor"},
}

// glossary explains those of the terms that start a word of a report's text.
func glossary(text string) section {
	text = strings.ToLower(text)
	var used facts
	for _, term := range terms {
		if strings.Contains(text, " "+term.word) {
			used = append(used, fact{term.word, say(term.meaning)})
		}
	}
	return section{"Words used here", []block{used}}
}
