package try

import (
	"maps"
	"os"
	"time"

	"github.com/go-json-experiment/json"

	"evolve/schemas"
)

// A harness may write a file that git tracks, such as its latest results. That is no part
// of its suite, and must not make each command a new test. Such a file is known by being
// written during both of a test's first two calls, which an edit by hand seldom is.

// rewritesMemo holds the id that each such file had at first, which it is then taken to keep.
func (t *Test) rewritesMemo() memo { return memo{"rewrites", []any{t.name, t.Command}} }

func (t *Test) rewrittenFiles() (ids map[string]string) {
	_ = json.Unmarshal([]byte(t.rewritesMemo().read()), &ids) // as a rule there are none
	return ids
}

// watchWrites makes a call, and notes which of the suite's files were written meanwhile.
func (c *commandRun) watchWrites(call func() error) error {
	before := c.commandFiles.times()
	if err := call(); err != nil {
		return err
	}
	earlier, rewritten := c.written, map[string]string{}
	c.written = map[string]bool{}
	for name, after := range c.commandFiles.times() {
		c.written[name] = !after.Equal(before[name])
		if c.written[name] && earlier[name] {
			rewritten[name] = c.commandFiles.tracked[name]
		}
	}
	if len(rewritten) == 0 {
		return nil
	}
	maps.Copy(rewritten, c.rewrittenFiles())
	return c.rewritesMemo().write(string(schemas.Canonical(rewritten)))
}

// times returns when each tracked file was last written.
func (f commandFiles) times() map[string]time.Time {
	times := map[string]time.Time{}
	for name := range f.tracked {
		if info, err := os.Lstat(f.repo.Path(name)); err == nil {
			times[name] = info.ModTime()
		}
	}
	return times
}
