package calibrate

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"evolve/internal/text/mdtext"
)

// A Table sets rules against worlds.
type Table struct {
	Title  string
	worse  bool // it counts the draws called worse, not those accepted
	worlds []World
	rows   []row
}

// A row is a rule on suites of one size.
type row struct {
	name  string
	cases int
	rule  rule
}

func (r row) String() string { return fmt.Sprintf("%s, %d cases", r.name, r.cases) }

// A cell is what many draws came to.
type cell struct {
	accepted, worse float64 // percent
	runs            float64 // mean
}

// measure tests many suites of the world. The seed and the names fix every draw.
func (r row) measure(ctx context.Context, w World, draws int, seed uint64) (c cell, err error) {
	names := fnv.New64a()
	fmt.Fprint(names, r, w.Name)
	rng, share := rand.New(rand.NewPCG(seed, names.Sum64())), 1/float64(draws)
	for range draws {
		end, err := r.rule(rng, w.draw(rng, r.cases))
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return c, fmt.Errorf("%s in %s: %w", r, w.Name, err)
		}
		c.runs += share * float64(end.runs)
		if end.accepted {
			c.accepted += 100 * share
		}
		if end.worse {
			c.worse += 100 * share
		}
	}
	return c, nil
}

// Cells returns how many times Markdown will call done.
func (t Table) Cells() int { return len(t.rows) * len(t.worlds) }

// Markdown measures every cell, and calls done after each, from any goroutine.
func (t Table) Markdown(ctx context.Context, draws int, seed uint64, done func()) (string, error) {
	lines := [][]string{{"rule"}}
	for _, w := range t.worlds {
		lines[0] = append(lines[0], w.Name)
	}
	work, ctx := errgroup.WithContext(ctx)
	work.SetLimit(runtime.GOMAXPROCS(0))
	for _, r := range t.rows {
		line := slices.Repeat([]string{r.String()}, 1+len(t.worlds))
		lines = append(lines, line)
		for i, w := range t.worlds {
			work.Go(func() error {
				defer done()
				c, err := r.measure(ctx, w, draws, seed)
				percent := c.accepted
				if t.worse {
					percent = c.worse
				}
				line[1+i] = fmt.Sprintf("%.1f / %.0f", percent, c.runs)
				return err
			})
		}
	}
	if err := work.Wait(); err != nil {
		return "", err
	}
	return mdtext.Table(lines), nil
}
