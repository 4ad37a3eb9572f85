package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"evolve/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"evolve": main, "review": review, "replace": replace, "search": search})
}

func TestScripts(t *testing.T) { testenv.Scripts(t) }

func TestMessagesNameRealCommands(t *testing.T) { testenv.MessageCommands(t, program) }
