package soak

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"

	"evolve/internal/daemon/load"
)

// A longWriter is a process, and the goroutines that feed it until told to stop.
type longWriter struct {
	*process
	feeders  sync.WaitGroup
	stopping atomic.Bool
	exited   chan struct{}
}

func (l *longWriter) watch() {
	l.exited = make(chan struct{})
	go func() {
		defer close(l.exited)
		_ = l.Wait() // end looks at how it went
	}()
}

// await returns once done says so, or the process has exited.
func (l *longWriter) await(done func() bool) {
	deadline := time.After(time.Minute)
	for !done() {
		select {
		case <-l.exited:
			return
		case <-deadline:
			l.w.Error("the writer has neither worked nor stopped for a minute")
			return
		case <-time.After(time.Millisecond):
		}
	}
}

// end stops the feeders, calls finish, and returns the code of the process's failure.
func (l *longWriter) end(finish func() error) string {
	l.stopping.Store(true)
	l.feeders.Wait()
	_ = finish() // the process may be gone
	<-l.exited
	if l.ProcessState.Success() {
		return ""
	}
	var failure struct {
		Code string `json:"code"`
		Hint string `json:"hint"`
	}
	report := bytes.TrimSpace(l.stderr.Bytes())
	if json.Unmarshal(report[bytes.LastIndexByte(report, '\n')+1:], &failure) != nil || failure.Hint == "" {
		l.w.Fatalf("%v, with no clear error:\n%s", l.ProcessState, report)
	}
	return failure.Code
}

// A server is the daemon, with clients that send again whatever fails.
type server struct {
	longWriter
	failures atomic.Int64
	broken   atomic.Bool // its latest answer was that the chain is broken
}

func startServing(w *world) writer {
	s := &server{longWriter: longWriter{process: w.startDaemon(w.Context())}}
	socket, _ := s.socket()
	s.watch()
	for range 4 {
		conn, err := load.Dial(socket)
		if err != nil {
			w.Fatal(err)
		}
		s.feeders.Go(func() { s.feed(conn) })
	}
	return s
}

func (s *server) feed(conn *load.Conn) {
	defer conn.Close()
	for !s.stopping.Load() {
		sent := s.w.book.take(1)
		status, reply, err := conn.Do(http.MethodPost, load.ReceiptsPath(run), sent.text())
		s.broken.Store(bytes.Contains(reply, []byte(`"code":"event-chain"`)))
		if status == http.StatusOK && err == nil {
			s.w.settle(sent, reply, &s.w.seen.bySocket)
			continue
		}
		s.w.book.doubt(sent)
		s.failures.Add(1)
		socket, _ := s.socket()
		again, err := load.Dial(socket) // a failure closes the connection
		if err != nil {
			return
		}
		defer again.Close()
		conn = again
		time.Sleep(5 * time.Millisecond)
	}
}

func (s *server) progress() {
	answers := func() int64 { return s.w.seen.bySocket.Load() + s.failures.Load() }
	enough := answers() + 30
	s.await(func() bool { return answers() >= enough })
}

// stop takes refusals for a stop too: on a broken chain the daemon stays up to give them.
func (s *server) stop() string {
	code := s.end(func() error { return s.Process.Signal(syscall.SIGTERM) })
	if code == "" && s.broken.Load() {
		return "event-chain"
	}
	return code
}

// A stream is one ingest of the standard input. Its success acknowledges all of that.
type stream struct {
	longWriter
	input io.WriteCloser
	sent  batch
}

func startStream(w *world) writer {
	s := &stream{longWriter: longWriter{process: w.command(w.Context(), "ingest", "-")}}
	var err error
	s.input, err = s.StdinPipe()
	if err == nil {
		err = s.Start()
	}
	if err != nil {
		w.Fatal(err)
	}
	s.watch()
	s.feeders.Go(func() {
		for err == nil && !s.stopping.Load() {
			next := w.book.take(5)
			s.sent.numbers = append(s.sent.numbers, next.numbers...)
			_, err = s.input.Write(next.text())
			time.Sleep(2 * time.Millisecond)
		}
	})
	return s
}

// progress waits for the head to change twice: the second commit began after the call.
func (s *stream) progress() {
	head := func() []byte {
		text, _ := os.ReadFile(filepath.Join(s.w.root, "head")) // it may be gone
		return text
	}
	for range 2 {
		before := head()
		s.await(func() bool { return !bytes.Equal(head(), before) })
	}
}

func (s *stream) stop() string {
	code := s.end(s.input.Close)
	if code == "" {
		s.w.book.acknowledge(s.sent)
	}
	return code
}
