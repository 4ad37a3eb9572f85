//go:build unix

package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"

	"evolve/bench/synth"
)

// A bench runs programs in its folder. After an error it does nothing.
//
// A child's peak memory is never reported as less than its parent's, so the bench
// keeps itself small: inputs and outputs go through files.
type bench struct {
	options
	ctx      context.Context
	err      error
	receipts synth.Receipts
	filled   map[string]sample // the ingest that last filled each side's store
	exported bool              // evolve's store is in a bundle too
}

func (b *bench) check(err error) { b.err = cmp.Or(b.err, b.ctx.Err(), err) }

// expect fails the benchmark unless a program reported the work that it was given.
func expect[T comparable](b *bench, what string, got, want T) {
	if got != want {
		b.check(fmt.Errorf("%s: got %v, want %v", what, got, want))
	}
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) write(name string, fill func(*bufio.Writer)) {
	if b.err == nil {
		b.check(synth.File(b.path(name), fill))
	}
}

func (b *bench) writef(name, format string, args ...any) {
	b.write(name, func(w *bufio.Writer) { fmt.Fprintf(w, format, args...) })
}

func (b *bench) remove(name string) { b.check(os.RemoveAll(b.path(name))) }

// A sample is one run of one program, or the medians of several.
type sample struct {
	seconds, cpu, memory float64
	p50, p99             float64 // of one request, in seconds
}

// work returns the processor time or, for a request to a daemon, the time until its reply.
func (s sample) work() float64 { return cmp.Or(s.cpu, s.seconds) }

func median(samples []sample) (m sample) {
	middle := func(of func(sample) float64) float64 {
		var values []float64
		for _, s := range samples {
			values = append(values, of(s))
		}
		slices.Sort(values)
		if len(values) == 0 {
			return 0
		}
		return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	return sample{
		seconds: middle(func(s sample) float64 { return s.seconds }),
		cpu:     middle(func(s sample) float64 { return s.cpu }),
		memory:  middle(func(s sample) float64 { return s.memory }),
		p50:     middle(func(s sample) float64 { return s.p50 }),
		p99:     middle(func(s sample) float64 { return s.p99 }),
	}
}

// A process is a program that was started, with its output going to the files stdout and stderr.
type process struct {
	*exec.Cmd
	line  string
	began time.Time
}

// start starts one of the built programs. Words before its name set its environment, as in a shell.
func (b *bench) start(line string) process {
	words := strings.Fields(line)
	name := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") })
	cmd := exec.CommandContext(b.ctx, filepath.Join(b.bin, words[name]), words[name+1:]...)
	// Nothing that forgets --state-root may reach the user's own ledger.
	cmd.Dir, cmd.Env = b.dir, slices.Concat(os.Environ(), []string{"EVOLVE_STATE_ROOT=" + b.path("store"), "EVOLVE_CACHE_DIR=" + b.path("cache")}, words[:name])
	for i, word := range cmd.Args {
		if root, ok := strings.CutPrefix(word, "--state-root="); ok {
			cmd.Args[i] = "--state-root=" + b.path(root)
		}
	}
	if b.err != nil {
		return process{}
	}
	stdout, err := os.Create(b.path("stdout"))
	b.check(err)
	defer stdout.Close()
	stderr, err := os.Create(b.path("stderr"))
	b.check(err)
	defer stderr.Close()
	cmd.Stdout, cmd.Stderr = stdout, stderr
	p := process{cmd, line, time.Now()}
	b.check(cmd.Start())
	if cmd.Process == nil {
		return process{}
	}
	return p
}

// wait measures a process, which must succeed.
func (b *bench) wait(p process) sample {
	if p.Cmd == nil {
		return sample{}
	}
	err := p.Wait()
	s := sample{seconds: time.Since(p.began).Seconds()}
	if err != nil {
		b.check(fmt.Errorf("%s: %w\n%.2000s%.2000s", p.line, err, b.read("stderr"), b.read("stdout")))
		return s
	}
	s.cpu = (p.ProcessState.UserTime() + p.ProcessState.SystemTime()).Seconds()
	s.memory = float64(p.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		s.memory *= 1024
	}
	if b.verbose {
		log.Printf("%9s %9s CPU %8s  %s", duration(s.seconds), duration(s.cpu), megabytes(s.memory), p.line)
	}
	return s
}

func (b *bench) run(format string, args ...any) sample {
	return b.wait(b.start(fmt.Sprintf(format, args...)))
}

func (b *bench) read(name string) []byte {
	text, _ := os.ReadFile(b.path(name)) // what is missing fails the check that wanted it
	return text
}

// A reply has the members of any program's JSON that the benchmarks read.
type reply struct {
	Decision  string         `json:"decision"`
	Run       string         `json:"run_id"`
	Candidate string         `json:"candidate_id"`
	Runs      int            `json:"runs"`
	Entries   int            `json:"entries"`
	Ingested  int            `json:"ingested"`
	Rows      int            `json:"rows"`
	Wins      int            `json:"wins"`
	Receipts  int            `json:"evidence_count"`
	Kinds     map[string]int `json:"kinds"`
	Seconds   float64        `json:"seconds"`
	P50       float64        `json:"p50_seconds"`
	P99       float64        `json:"p99_seconds"`
}

// decode reads the JSON in a file.
func (b *bench) decode(name string, v any) {
	f, err := os.Open(b.path(name))
	b.check(err)
	if b.err == nil {
		b.check(json.UnmarshalRead(f, v))
	}
	f.Close()
}

// reply returns what the last program printed.
func (b *bench) reply() (r reply) {
	b.decode("stdout", &r)
	return r
}
