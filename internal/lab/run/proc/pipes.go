package proc

import (
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// pipes collects a command's output. They are plain files to os/exec, so that
// Wait returns when the command exits, not when its last child closes them.
type pipes struct {
	writeEnds []*os.File
	readers   sync.WaitGroup

	mu             sync.Mutex
	stdout, stderr []byte
}

// attach connects cmd's three streams. Past c.MaxOutput it calls overflow.
func attach(cmd *exec.Cmd, c Command, overflow func()) (*pipes, error) {
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	go func() {
		_, _ = stdin.Write(c.Stdin) // a command need not read its input
		_ = stdin.Close()
	}()
	p := new(pipes)
	cmd.Stdout, err = p.open(func(b []byte) {
		room := c.MaxOutput + 1 - len(p.stdout)
		p.stdout = append(p.stdout, b[:min(len(b), room)]...)
		if len(p.stdout) > c.MaxOutput {
			overflow()
		}
	})
	if err != nil {
		return nil, err
	}
	cmd.Stderr, err = p.open(func(b []byte) {
		p.stderr = append(p.stderr, b...)
		p.stderr = p.stderr[max(0, len(p.stderr)-stderrTail):]
	})
	return p, err
}

// open returns the write end of a pipe whose content goes to take.
func (p *pipes) open(take func([]byte)) (io.Writer, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p.writeEnds = append(p.writeEnds, w)
	p.readers.Go(func() {
		buf := make([]byte, 64<<10)
		for {
			n, err := r.Read(buf)
			p.mu.Lock()
			take(buf[:n])
			p.mu.Unlock()
			if err != nil {
				return
			}
		}
	})
	return w, nil
}

// drain returns what was written. Call it after the tree has ended; the wait
// is bounded in case a process out of our reach still holds a pipe.
func (p *pipes) drain() (stdout, stderr []byte) {
	for _, w := range p.writeEnds {
		_ = w.Close()
	}
	done := make(chan struct{})
	go func() {
		p.readers.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(patience):
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stdout, p.stderr
}

// patience bounds each wait for a process that cannot be killed.
const patience = 5 * time.Second
