// Package oracles holds check's load verdicts to the real Claude Code and Codex.
//
// It has only tests, which `make oracles` runs. They generate skills and plugins,
// have each harness list them all in one start, and compare the listings with
// check's answers. The harnesses run without a network, in scratch home folders,
// and are never asked to call a model.
package oracles
