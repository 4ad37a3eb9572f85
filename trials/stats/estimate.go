package stats

import (
	"math"
	"sort"
)

// An Interval is a 95% confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// MeanInterval returns Student's 95% interval for the mean of per-case score
// differences, kept within -1..1. It needs two cases.
func MeanInterval(differences []Ratio) (Interval, bool) {
	n := len(differences)
	if n < 2 {
		return Interval{}, false
	}
	mean, squares := Mean(differences).Float(), 0.0
	for _, d := range differences {
		squares += (d.Float() - mean) * (d.Float() - mean)
	}
	half := Student975(n-1) * math.Sqrt(squares/float64(n-1)/float64(n))
	return Interval{max(-1, mean-half), min(1, mean+half)}, true
}

// Student975 returns the 97.5th percentile of Student's t distribution: from a
// table for few degrees of freedom, else by the Cornish-Fisher expansion.
func Student975(freedom int) float64 {
	if freedom <= 4 {
		return [...]float64{12.7062, 4.3027, 3.1824, 2.7764}[freedom-1]
	}
	v := float64(freedom)
	return 1.959964 + (2.372272+(2.822499+(2.555850+1.589534/v)/v)/v)/v
}

// Quantile returns the standard normal value that a share p of all lie below.
func Quantile(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*p-1) }

// wantedPower is how often a plan should find the gain that it claims to detect.
const wantedPower = 0.8

// MaxCases bounds the search in CasesToSettle.
const MaxCases = 1000

// binomial returns the chance of k successes in n tries.
func binomial(n, k int, p float64) float64 {
	all, _ := math.Lgamma(float64(n + 1))
	won, _ := math.Lgamma(float64(k + 1))
	lost, _ := math.Lgamma(float64(n - k + 1))
	p = min(max(p, 1e-12), 1-1e-12)
	return math.Exp(all - won - lost + float64(k)*math.Log(p) + float64(n-k)*math.Log1p(-p))
}

// power returns the chance that n untied cases, each won with chance win, pass
// the sign test at alpha < 1. Only the terms near the middle count for anything.
func power(n int, win, alpha float64) float64 {
	needed, size := n/2+1, 0.5 // size is the chance that a fair coin wins that often
	if n%2 == 0 {
		size -= binomial(n, n/2, 0.5) / 2
	}
	for term := binomial(n, min(needed, n), 0.5); needed <= n && size > alpha*(1+1e-9); needed++ {
		size, term = size-term, term*float64(n-needed)/float64(needed+1)
	}
	if needed > n {
		return 0
	}
	total, odds := 1.0, (1-win)/win
	for k, term := needed-1, binomial(n, needed-1, win); k >= 0 && term > 1e-15; k-- {
		total, term = total-term, term*odds*float64(k)/float64(n-k+1)
	}
	return total
}

// CasesToSettle estimates how many cases a new test needs to pass at alpha four
// times in five, if cases go on splitting as in v. The split is shrunk towards
// even, since a vote that looks promising is usually a little lucky. ok is false
// if v does not lean to the candidate or MaxCases would not do.
func (v Vote) CasesToSettle(alpha Ratio) (cases int, ok bool) {
	untied := float64(v.Wins + v.Losses)
	win := (float64(v.Wins) + 0.5) / (untied + 1)
	for n := 1; v.Wins > v.Losses; n++ {
		if cases = int(math.Ceil(float64(n) * float64(v.Cases()) / untied)); cases > MaxCases {
			break
		}
		if power(n, win, alpha.Float()) >= wantedPower {
			return cases, true
		}
	}
	return 0, false
}

// DetectableGain estimates the smallest gain on every case that passes at alpha
// four times in five. Runs are taken to pass or fail, with chances on either side
// of one half: the noisiest case.
func DetectableGain(cases, repeats int, alpha Ratio) float64 {
	const steps = 200
	enough := func(step int) bool {
		win, loss := caseOdds(float64(step)/steps, repeats)
		var total float64
		for untied := range cases + 1 {
			if chance := binomial(cases, untied, win+loss); chance > 1e-6 {
				total += chance * power(untied, win/(win+loss), alpha.Float())
			}
		}
		return total >= wantedPower
	}
	return float64(sort.Search(steps, enough)) / steps
}

// caseOdds returns the chances that a case with this true gain wins and loses.
func caseOdds(gain float64, repeats int) (win, loss float64) {
	// Each pass of the candidate and each failure of the baseline is a point for the edit.
	for points := range 2*repeats + 1 {
		chance := binomial(2*repeats, points, (1+gain)/2)
		if points > repeats {
			win += chance
		} else if points < repeats {
			loss += chance
		}
	}
	return win, loss
}
