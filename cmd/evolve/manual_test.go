package main

import (
	"testing"

	"evolve/internal/dev/release/manual"
	"evolve/internal/dev/testenv"
)

func TestManual(t *testing.T) { manual.Generate(t, program) }

func TestNoFlagDropsAValue(t *testing.T) { testenv.RepeatedFlags(t, program) }
