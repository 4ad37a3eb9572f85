package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"evolve/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"evolve-lab": main, "scripted-agent": scriptedAgent, "scripted-skill": scriptedSkill})
}

func TestScripts(t *testing.T) { testenv.Scripts(t) }

func TestMessagesNameRealCommands(t *testing.T) { testenv.MessageCommands(t, program) }
