package report

import (
	"slices"

	"evolve/internal/evals/history"
)

func versionSection(versions []history.Version) section {
	type version = history.Version
	newestFirst := slices.Clone(versions)
	slices.Reverse(newestFirst)
	return section{"Version by version, newest first", []block{
		tableOf(newestFirst, []column[version]{
			{"version", func(v version) line { return name(v.Name) }},
			{"score", func(v version) line { return say("%v", outOf100(v.Mean)) }},
			{"noise", func(v version) line { return ifKnown(v.Noise, func(x float64) string { return "±" + outOf100(&x) }) }},
			{"change", func(v version) line { return ifKnown(v.Change, points) }},
			{"no skill", func(v version) line { return say("%v", outOf100(v.Without)) }},
			{"cases", func(v version) line { return ifAny(v.Cases) }},
			{"runs", func(v version) line { return ifAny(v.Runs) }},
			{"unscored", func(v version) line { return ifAny(v.Unscored) }},
			{"lost", func(v version) line { return ifAny(v.Lost) }},
			{"replays", func(v version) line { return ifAny(v.Replays) }},
			{"tokens a run", func(v version) line { return ifKnown(v.Tokens, amount) }},
			{"cost a run", func(v version) line { return ifKnown(v.Cost, amount) }},
			{"seconds", func(v version) line { return ifKnown(v.Seconds, amount) }},
		}...),
		aside(versionKey(versions)),
	}}
}

// versionKey explains the columns that the table has.
func versionKey(versions []history.Version) line {
	key := "The score is the mean of the cases, out of 100."
	explain := func(words string, has func(history.Version) bool) {
		if slices.ContainsFunc(versions, has) {
			key += " " + words
		}
	}
	explain("Noise is how far luck alone may have moved it, 19 times in 20.", func(v history.Version) bool { return v.Noise != nil })
	explain("Change is from the version before, on the cases and checks that both have.", func(v history.Version) bool { return v.Change != nil })
	explain("Unscored runs failed before they got a score.", func(v history.Version) bool { return v.Unscored > 0 })
	explain("Lost runs never reached their task.", func(v history.Version) bool { return v.Lost > 0 })
	explain("Replays only repeat a run, and are not counted.", func(v history.Version) bool { return v.Replays > 0 })
	return say("%v", key)
}
