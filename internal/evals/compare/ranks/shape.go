package ranks

import (
	"math"

	"evolve/trials/stats"
)

// A shape is what cases have in common whose sums have the same distribution.
type shape struct {
	key  string
	ties []int // how many runs have each score, from the lowest score up
	// ranks are those scores' mean ranks, less the lowest, in units of step.
	ranks []int
	step  int // in half ranks

	runs, dealt int // on both arms, and on the candidate's

	// If the arms are alike: the moments of the sum, and the chance of the lowest.
	mean, variance, least float64
}

func newShape(key string, ties []int, dealt int) *shape {
	s := &shape{key: key, ties: ties, ranks: make([]int, len(ties)), runs: ties[0], dealt: dealt}
	for i := 1; i < len(ties); i++ {
		s.ranks[i] = s.ranks[i-1] + ties[i-1] + ties[i]
		s.step = stats.GCD(s.step, s.ranks[i])
		s.runs += ties[i]
	}
	for i := range s.ranks {
		s.ranks[i] /= s.step
	}
	s.mean, s.variance = s.moments()
	s.least = s.chanceOfLowest()
	return s
}

func (s *shape) moments() (mean, variance float64) {
	var total, squares float64
	for i, rank := range s.ranks {
		total += float64(s.ties[i]) * float64(rank)
		squares += float64(s.ties[i]) * float64(rank) * float64(rank)
	}
	runs, dealt := float64(s.runs), float64(s.dealt)
	return dealt * total / runs, dealt * (runs - dealt) * (runs*squares - total*total) / (runs * runs * (runs - 1))
}

func (s *shape) chanceOfLowest() float64 {
	logChoose := func(n, k int) float64 {
		all, _ := math.Lgamma(float64(n + 1))
		in, _ := math.Lgamma(float64(k + 1))
		out, _ := math.Lgamma(float64(n - k + 1))
		return all - in - out
	}
	left, last := s.dealt, 0
	for ; left > s.ties[last]; last++ {
		left -= s.ties[last]
	}
	return math.Exp(logChoose(s.ties[last], left) - logChoose(s.runs, s.dealt))
}
