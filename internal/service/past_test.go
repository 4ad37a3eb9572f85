package service_test

import (
	"os"
	"path/filepath"
	"testing"

	"evolve/internal/store"
)

func TestRowsServeEachSkillOnceWithOrWithoutTheCache(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	first := w.start(edit("first", maker))
	counted := first.offer(gain, "a")
	w.must(second(first.record(counted)))

	later := w.start(edit("later", maker))
	w.refuses("rows-reused", second(later.record(counted)))
	w.must(os.Remove(filepath.Join(w.root, store.IndexFile)))
	w.refuses("rows-reused", second(later.record(counted)))

	other := edit("other", maker)
	other.Skill = "another-skill"
	w.must(second(w.start(other).record(counted)))
	w.must(w.validate())
}

func TestResultsAfterADecisionOutdateItsFinding(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	x := w.start(edit("edit", maker))
	x.expect("OPEN NEEDS_EVIDENCE paired-verification-incomplete")
	x.finish(loss)
	w.refuses("found-worse", second(w.tryStart(edit("edit", reviewer))))
}
