package evals

import (
	"cmp"
	"math"
	"slices"

	"evolve/trials"
)

// Counts say how some rows came out.
type Counts struct {
	Cases    int `json:"cases"`
	Rows     int `json:"rows"`
	Passed   int `json:"passed"`
	Failed   int `json:"failed"`
	Unscored int `json:"unscored"`
	Cached   int `json:"cached"`

	Errors map[trials.ErrorClass]int `json:"errors"`     // of scored rows too
	Mean   *float64                  `json:"mean_score"` // over the scored rows; nil if there are none

	// Where scores are shares of checks, such as skill-creator's assertions.
	Checks       int `json:"checks,omitzero"`
	ChecksPassed int `json:"checks_passed,omitzero"`

	Models   []string `json:"models"`
	Runtimes []string `json:"runtimes"`

	sum      float64
	lastCase string
	cases    map[[16]byte]bool
}

// AllErrors reports whether every row has an error.
func (c *Counts) AllErrors() bool {
	errors := 0
	for _, n := range c.Errors {
		errors += n
	}
	return errors == c.Rows
}

// An ArmCounts is the Counts of one arm.
type ArmCounts struct {
	Counts
	Role  trials.Arm `json:"role,omitzero"`
	About string     `json:"about,omitzero"` // the user's own text
}

// A Summary says what was read, in all and for each arm.
type Summary struct {
	Format string `json:"format"`
	Counts
	Arms map[string]*ArmCounts `json:"arms"`
}

// Summary counts the rows chosen: those of every arm, unless c names one.
func (s *Set) Summary(c Choice, mark PassMark) (Summary, error) {
	c = s.resolve(c)
	keep, err := s.keeper(c.Where)
	if err != nil {
		return Summary{}, err
	}
	var only arm
	if c.Arm != "" {
		part, err := s.slice(c)
		if err == nil {
			only, err = part.find(c.Arm, "", "--arm NAME")
		}
		if err != nil {
			return Summary{}, err
		}
	}
	sum := Summary{Format: s.Format, Arms: map[string]*ArmCounts{}}
	for r := range s.All() {
		if c.Arm != "" && r.Arm != only.name || !keep(&r) {
			continue
		}
		name := cmp.Or(r.Arm, Unnamed)
		if sum.Arms[name] == nil {
			sum.Arms[name] = &ArmCounts{Role: RoleOf(name), About: r.stated.About}
		}
		score, passed := r.Score.Float(), r.Passes(mark)
		sum.count(&r, score, passed, len(s.sheets) > 1)
		sum.Arms[name].count(&r, score, passed, len(s.sheets) > 1)
	}
	return sum, nil
}

// count adds a row. One source gives each case's rows together, so only several
// need a memory of the cases seen.
func (c *Counts) count(r *Row, score float64, passed, severalSources bool) {
	c.Rows++
	if c.Rows == 1 {
		c.Errors, c.cases = map[trials.ErrorClass]int{}, map[[16]byte]bool{}
	}
	if r.Case != c.lastCase {
		c.lastCase, c.Cases = r.Case, c.Cases+1
		if severalSources {
			c.cases[keyOf(r.Case)] = true
			c.Cases = len(c.cases)
		}
	}
	switch {
	case !r.Scored:
		c.Unscored++
	case passed:
		c.Passed++
	default:
		c.Failed++
	}
	if r.Scored {
		c.sum += score
		c.Mean = new(math.Round(1e12*c.sum/float64(c.Passed+c.Failed)) / 1e12) // whatever the order of the sum
	}
	if r.Error != "" {
		c.Errors[r.Error]++
	}
	if r.Cached {
		c.Cached++
	}
	c.Checks, c.ChecksPassed = c.Checks+r.OutOf, c.ChecksPassed+int(math.Round(score*float64(r.OutOf)))
	c.Models, c.Runtimes = including(c.Models, r.Model), including(c.Runtimes, r.Runtime)
}

// including adds a name to those that a message will list, which are in order.
func including(names []string, name string) []string {
	at, listed := slices.BinarySearch(names, name)
	if name == "" || listed || at > mostListed {
		return names
	}
	names = slices.Insert(names, at, name)
	return names[:min(len(names), mostListed+1)]
}
