package calibrate

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Table measures every rule in every world, and returns a Markdown table of the
// percentages accepted. It calls done after each cell, from any goroutine.
func Table(ctx context.Context, rules []Rule, worlds []World, draws int, seed uint64, done func()) (string, error) {
	head, ruler, wanted := []string{"rule, cases x repeats"}, []string{"---"}, []string{"*wanted*"}
	for _, w := range worlds {
		head, ruler = append(head, w.Name), append(ruler, "---:")
		wanted = append(wanted, map[bool]string{false: "*0*", true: "*100*"}[w.Helps])
	}
	rows := [][]string{head, ruler, wanted}
	var work errgroup.Group
	work.SetLimit(runtime.GOMAXPROCS(0))
	for _, r := range rules {
		row := append([]string{r.String()}, make([]string, len(worlds))...)
		rows = append(rows, row)
		for i, w := range worlds {
			work.Go(func() error {
				defer done()
				if row[i+1] = "-"; !r.Applies(w) || ctx.Err() != nil {
					return ctx.Err()
				}
				percent, err := r.Accepted(w, draws, seed)
				row[i+1] = fmt.Sprintf("%.1f", percent)
				return err
			})
		}
	}
	if err := work.Wait(); err != nil {
		return "", err
	}
	var b strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&b, "| %s |\n", strings.Join(row, " | "))
	}
	return b.String(), nil
}
