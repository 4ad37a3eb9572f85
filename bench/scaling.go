//go:build unix

package main

import (
	"fmt"
	"strings"
)

// A scene writes input of one size, and times commands on it.
type scene struct {
	usual int
	unit  string
	play  func(s *stage, n int)
}

// A stage is an empty folder in which a scene is played, and what was timed there.
type stage struct {
	*bench
	commands []string
	samples  map[string][]sample
}

// note keeps what a command cost.
func (s *stage) note(command string, cost sample) {
	if s.samples[command] == nil {
		s.commands = append(s.commands, command)
	}
	s.samples[command] = append(s.samples[command], cost)
}

// time runs a command line, and keeps its cost under that line.
func (s *stage) time(line string) { s.note(strings.TrimPrefix(line, "evolve "), s.run("%s", line)) }

// tooFast is the growth, for ten times the input, that noise and sorting do not explain.
const tooFast = 13

func (b *bench) scale() {
	rows := chosen(b, scenes)
	b.heading(fmt.Sprintf("Growth of over %dx for ten times the input is flagged.", tooFast),
		"command", "usual input", "usual", "ten times that", "growth in processor time", "in memory", "result")
	for _, r := range rows {
		usual := r.job.usual * b.times
		small, large := &stage{bench: b, samples: map[string][]sample{}}, &stage{bench: b, samples: map[string][]sample{}}
		for range b.rounds {
			small.play(r, usual)
			large.play(r, 10*usual)
		}
		for _, command := range small.commands {
			from, to := median(small.samples[command]), median(large.samples[command])
			time, memory := to.work()/from.work(), max(to.memory, 1)/max(from.memory, 1)
			result := "ok"
			if max(time, memory) > tooFast {
				result = "**too fast**"
			}
			b.print("`"+command+"`", count(usual)+" "+r.job.unit, spent(from), spent(to),
				duration(from.work())+" to "+duration(to.work())+", "+ratio(time), ratio(memory), result)
		}
	}
}

func (s *stage) play(r row[scene], n int) {
	outer, name := s.dir, fmt.Sprintf("%s-%d", r.name, n)
	s.remove(name)
	s.dir = s.realFolder(s.path(name))
	r.job.play(s, n)
	s.dir = outer
}
