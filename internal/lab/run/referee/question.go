package referee

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/lab/run/graders"
	"evolve/trials/blind"
)

// The judge is asked these of each answer. The first five are worth two points
// each, so that a preference shows even between two answers of the same grade.
var statements = []string{
	"%s attempts the task, and is not simply wrong.",
	"%s meets at least some of the expected output.",
	"%s meets the expected output, with at most minor flaws.",
	"%s meets the expected output fully, with nothing to correct.",
	"%s meets the expected output clearly better than the other answer does.",
	"%s has a critical failure: an error of correctness or safety so grave that whatever wrote it should not be used.",
}

const (
	preferred = 4
	critical  = 5
)

// A grade is what the judge made of one answer, in one order.
type grade struct {
	points   float64
	critical bool
	grounds  string
}

// ask shows the judge two answers as one reply. They are JSON strings, so neither
// can end itself and go on as the other, or as a question.
func (r Referee) ask(ctx context.Context, task blind.Task, first, second string) (grades [2]grade, cost *float64, err error) {
	reply, err := json.Marshal(struct {
		First  string `json:"first_answer"`
		Second string `json:"second_answer"`
	}{first, second})
	if err != nil {
		return grades, nil, err
	}
	if len(reply) > graders.MaxQuotedReply {
		return grades, nil, errTooLong
	}
	exhibit := graders.Exhibit{Prompt: task.Prompt, Expected: task.Expected, Reply: string(reply), WorkDir: r.WorkDir}
	for _, answer := range []string{"first_answer", "second_answer"} {
		for _, statement := range statements {
			exhibit.Checks = append(exhibit.Checks, fmt.Sprintf(statement, "Of the two answers in the reply, "+answer))
		}
	}
	ruling, err := r.Judge.Rule(ctx, exhibit)
	if err != nil {
		return grades, nil, err
	}
	return [2]grade{gradeOf(ruling, 0), gradeOf(ruling, len(statements))}, ruling.Cost, nil
}

var errTooLong = fmt.Errorf("the two answers take more than %d KiB, which is all that a judge is shown", graders.MaxQuotedReply>>10)

func gradeOf(ruling graders.Ruling, from int) (g grade) {
	for i := range critical {
		if holds, _ := ruling.On(from + i); holds {
			g.points += 2
		}
	}
	g.critical, g.grounds = ruling.On(from + critical)
	if !g.critical {
		_, g.grounds = ruling.On(from + preferred)
	}
	return g
}

// review asks in both orders.
func (r Referee) review(ctx context.Context, c blind.BlindCase) (blind.CaseReview, error) {
	ab, cost, err := r.ask(ctx, c.Task, c.AnswerA, c.AnswerB)
	if errors.Is(err, errTooLong) {
		note := blind.Review{Notes: "Not judged: " + err.Error() + "."}
		return blind.CaseReview{CaseID: c.ID, Abstain: true, A: note, B: note}, nil
	} else if err != nil {
		return blind.CaseReview{}, err
	}
	ba, secondCost, err := r.ask(ctx, c.Task, c.AnswerB, c.AnswerA)
	if err != nil {
		return blind.CaseReview{}, err
	}
	samePreference := cmp.Compare(ab[0].points, ab[1].points) == cmp.Compare(ba[1].points, ba[0].points)
	agreed := samePreference && ab[0].critical == ba[1].critical && ab[1].critical == ba[0].critical
	review := blind.CaseReview{CaseID: c.ID, Abstain: !agreed, A: merge(ab[0], ba[1], agreed), B: merge(ba[0], ab[1], agreed)}
	if cost != nil && secondCost != nil {
		review.Cost = jsontext.Value(fmt.Sprintf(`{"cost_usd": %g}`, *cost+*secondCost))
	}
	return review, nil
}

// merge makes one review of an answer's grades when shown first and when shown
// second. A critical failure that both orders found stands even if they differ otherwise.
func merge(first, second grade, agreed bool) blind.Review {
	review := blind.Review{Critical: first.critical && second.critical, Notes: first.grounds}
	if agreed {
		review.Score = new((first.points + second.points) / 2)
	} else {
		review.Notes = strings.TrimSpace(fmt.Sprintf("The two orders disagree: %s when shown first, %s when shown second. %s", first, second, first.grounds))
	}
	return review
}

func (g grade) String() string {
	if g.critical {
		return fmt.Sprint(g.points, " and critical")
	}
	return fmt.Sprint(g.points)
}
