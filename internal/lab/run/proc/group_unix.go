//go:build unix

package proc

import (
	"os"
	"syscall"
)

// detached gives a process its own session, and so its own group: the
// terminal's Ctrl-C does not reach it, and it cannot prompt on the terminal.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func askToStop(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGTERM) }

func killGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) }
