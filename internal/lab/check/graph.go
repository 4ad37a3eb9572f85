package check

import (
	"context"
	"fmt"
	"slices"
	"time"

	"evolve/internal/lab/check/evaluators"
	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
)

// A nodeEnd is what came of one node.
type nodeEnd struct {
	id       rules.Evaluator
	status   NodeStatus
	why      string
	evidence evaluators.Evidence
}

// runGraph runs the nodes in waves, each wave all those whose needs have
// finished, and joins their evidence. A node that crashes, runs out of time or
// never becomes ready leaves a finding that fails the integrity gate.
func runGraph(ctx context.Context, graph []evaluators.Node, s *evaluators.Subject, timeout time.Duration) *Result {
	ended := make(map[rules.Evaluator]nodeEnd, len(graph))
	for {
		wave := slices.DeleteFunc(slices.Clone(graph), func(n evaluators.Node) bool {
			return ended[n.ID].status != "" || slices.ContainsFunc(n.Needs, func(id rules.Evaluator) bool { return ended[id].status != Finished })
		})
		if len(wave) == 0 {
			break
		}
		runWave(ctx, wave, s, timeout, ended)
	}

	r := &Result{Loads: loader.All(loader.OK)}
	for _, n := range graph {
		o, ran := ended[n.ID]
		if !ran {
			o = nodeEnd{status: Skipped, why: "was skipped, since one that it needs did not finish"}
		}
		if o.status != Finished {
			r.Findings = append(r.Findings, rules.EvaluatorFailed.At(skilldir.SkillFile, 1, "the evaluator %s %s", n.ID, o.why))
		}
		r.Evaluators = append(r.Evaluators, NodeResult{n.ID, o.status})
		r.Findings = append(r.Findings, o.evidence.Findings...)
		r.Profile = append(r.Profile, o.evidence.Profile...)
		r.Loads.Worsen(o.evidence.Loads)
	}
	if o, needed := ended[rules.Schema]; needed && o.status != Finished {
		r.Loads.Worsen(loader.All(loader.Unknown))
	}
	return r
}

// runWave gives up on nodes that outlast the timeout. They only read, so
// leaving them to end by themselves is harmless.
func runWave(ctx context.Context, wave []evaluators.Node, s *evaluators.Subject, timeout time.Duration, ended map[rules.Evaluator]nodeEnd) {
	outcomes := make(chan nodeEnd, len(wave))
	for _, n := range wave {
		ended[n.ID] = nodeEnd{status: TimedOut, why: "did not finish within " + timeout.String()}
		spawn(func() {
			defer func() {
				if cause := recover(); cause != nil {
					outcomes <- nodeEnd{id: n.ID, status: Crashed, why: fmt.Sprint("crashed: ", cause)}
				}
			}()
			outcomes <- nodeEnd{id: n.ID, status: Finished, evidence: n.Run(s)}
		})
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for range wave {
		select {
		case o := <-outcomes:
			ended[o.id] = o
		case <-ctx.Done():
			return
		}
	}
}

// idle hands work to a goroutine that has finished its own.
var idle = make(chan func())

// spawn is the go statement, but reuses goroutines: growing a new stack for
// each evaluator of each skill costs more than most evaluators do.
func spawn(work func()) {
	select {
	case idle <- work:
	default:
		go func() {
			for ; ; work = <-idle {
				work()
			}
		}()
	}
}
