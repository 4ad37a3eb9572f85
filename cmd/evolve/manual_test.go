package main

import (
	"testing"

	"evolve/internal/dev/release/manual"
)

func TestManual(t *testing.T) { manual.Generate(t, program) }
