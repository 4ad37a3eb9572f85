package blind

import (
	"fmt"
	"slices"

	"evolve/contracts"
	"evolve/trials/stats"
)

// A PanelVerdict is how a panel came to its verdict.
type PanelVerdict struct {
	Reviewers []ReviewerVote `json:"reviewers"` // those who marked, in the panel's order
	Absent    Reviewers      `json:"absent,omitempty"`
	Agreement Agreement      `json:"agreement"`
}

// A ReviewerVote is what one panellist's marks come to by themselves.
type ReviewerVote struct {
	Reviewer contracts.Actor `json:"evaluator"`
	stats.Vote
	Veto bool `json:"veto"`
}

// Agreement says how often reviewers made the same choice among A, B and a tie.
// It covers the cases with different answers that two or more of them scored.
type Agreement struct {
	Cases     int `json:"cases"`
	Unanimous int `json:"unanimous_cases"`
	Pairs     int `json:"pairs"` // of reviewers, summed over the cases
	Agreeing  int `json:"agreeing_pairs"`
	// Kappa is Fleiss's: 1 if all pairs agree, and 0 if no more do than would by
	// chance. It is nil if only one choice was ever made.
	Kappa *stats.Ratio `json:"kappa,omitzero"`
}

func (a Agreement) String() string {
	if a.Cases == 0 {
		return "no case was scored by two reviewers"
	}
	text := fmt.Sprintf("unanimous in %d of %d cases; two reviewers agree %.0f%% of the time", a.Unanimous, a.Cases, 100*float64(a.Agreeing)/float64(a.Pairs))
	if a.Kappa != nil {
		text += fmt.Sprintf(" (kappa %.2f)", a.Kappa.Float())
	}
	return text
}

func (p *Panel) verdict(opening Opening, ballots []Ballot) *PanelVerdict {
	v := &PanelVerdict{Absent: p.Reviewers.Waiting(ballots), Agreement: agreement(opening.unblind(ballots...))}
	for _, b := range ballots {
		own := opening.unblind(b)
		vote, _ := tally(own)
		v.Reviewers = append(v.Reviewers, ReviewerVote{b.Evaluator, vote, anyMark(own, judged.vetoed)})
	}
	return v
}

func agreement(cases [][]judged) (a Agreement) {
	var chosen [3]int
	for _, reviews := range cases {
		counts := choices(reviews)
		n := counts[0] + counts[1] + counts[2]
		if n < 2 {
			continue
		}
		a.Cases++
		a.Pairs += pairsAmong(n)
		if slices.Max(counts[:]) == n {
			a.Unanimous++
		}
		for choice, count := range counts {
			a.Agreeing += pairsAmong(count)
			chosen[choice] += count
		}
	}
	a.Kappa = kappa(a, chosen)
	return a
}

// choices counts the reviewers who chose B, a tie and A. Counting by place, and
// not by arm, keeps kappa high when everyone sees that one arm is better.
func choices(reviews []judged) (counts [3]int) {
	for _, c := range reviews {
		switch {
		case !c.counts():
		case c.Candidate == VariantA:
			counts[1+c.preference()]++
		default:
			counts[1-c.preference()]++
		}
	}
	return counts
}

func pairsAmong(n int) int { return n * (n - 1) / 2 }

// kappa returns (observed - chance) / (1 - chance), for the share of pairs that agree.
func kappa(a Agreement, chosen [3]int) *stats.Ratio {
	var all, squares int64
	for _, count := range chosen {
		all += int64(count)
		squares += int64(count) * int64(count)
	}
	if squares == all*all {
		return nil
	}
	observed, chance := stats.NewRatio(int64(a.Agreeing), int64(a.Pairs)), stats.NewRatio(squares, all*all)
	return new(observed.Sub(chance).Mul(stats.NewRatio(all*all, all*all-squares)))
}
