package report

import (
	"slices"
	"strings"
	"unicode"

	"evolve/trials"
)

// fewCases is how many cases of a group are one series. More are split by how they moved.
const fewCases = 12

// caseChart plots what a plan's cases scored. It has no series before there is a result.
func caseChart(a trials.Assessment) (c chart) {
	if !slices.ContainsFunc(a.Cases, func(c trials.CaseScores) bool { return len(c.Pairs)+c.Unscored > 0 }) {
		return c
	}
	c.gains = gainsOf(pointsOf(a.Cases))
	for _, group := range a.Groups {
		c.series = append(c.series, seriesOf(group, len(a.Groups) > 1)...)
	}
	if !a.Plan.Sequential {
		c.note = say("Only measured scores are drawn. The vote leaves out the cases that only had to keep working. " +
			"It takes a candidate's run that failed unscored as 0, and gives no win where the baseline has no score or the reviewer did not credit the edit.")
	}
	return c
}

func seriesOf(group trials.Group, amongOthers bool) []series {
	all := pointsOf(group.Cases)
	if len(all) > 0 && len(all) <= fewCases {
		inChartOrder(all)
		return []series{{title: group.Title, points: all}}
	}
	split := bySide(all)
	if amongOthers {
		for i := range split {
			split[i].title = group.Title + ". " + split[i].title
		}
	}
	return split
}

func pointsOf(cases []trials.CaseScores) (all []point) {
	for _, c := range cases {
		pt := newPoint(c.ID, trials.MeanPair(c.Pairs), c.Pairs)
		pt.remark = remark(c)
		if c.Broken {
			pt.side = broke
		}
		all = append(all, pt)
	}
	return all
}

func remark(c trials.CaseScores) string {
	switch {
	case c.Broken:
		return "broken"
	case len(c.Pairs) == 0 && c.Unscored > 0:
		return "no pair has both scores"
	case len(c.Pairs) == 0:
		return "not run"
	case c.Suspected:
		return "fell; may be chance"
	case c.Unscored > 0:
		return count(c.Unscored, "more pair") + " without both scores"
	}
	return ""
}

// caseScores spells all that was measured of a case.
func caseScores(a trials.Assessment, id string) line {
	if at := slices.IndexFunc(a.Cases, func(c trials.CaseScores) bool { return c.ID == id }); at >= 0 {
		return scoresOf(a.Cases[at])
	}
	return nil
}

func scoresOf(c trials.CaseScores) line {
	measured := say("%v over %v", scores(trials.MeanPair(c.Pairs)), count(len(c.Pairs), "pair"))
	switch {
	case len(c.Pairs) > 0 && c.Unscored > 0:
		return say(" (%v, and %v more without a score)", measured, number(c.Unscored))
	case len(c.Pairs) > 0:
		return say(" (%v)", measured)
	case c.Unscored > 0:
		return say(" (%v, none with both scores)", count(c.Unscored, "pair"))
	}
	return nil
}

// casesNamed lists cases, and says that they are cases if the first name could pass for a count: "broke case 4".
func casesNamed(ids []string) line {
	switch {
	case strings.IndexFunc(ids[0], unicode.IsDigit) != 0:
		return names(ids)
	case len(ids) == 1:
		return say("case %v", names(ids))
	}
	return say("cases %v", names(ids))
}
