package daemon

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"evolve/contracts/fault"
	"evolve/internal/daemon/load"
	"evolve/internal/dev/testenv"
	"evolve/internal/service/audit"
	"evolve/internal/store"
)

const run = "run-test"

// A served is a daemon in this process. These tests are not parallel, since
// listening changes the process's umask for an instant.
type served struct {
	stopsWith string // the code of the failure that Serve must return, if any
	*Daemon
	t            testing.TB
	root, socket string
	client       *http.Client
	logged       *logBuffer
	stop         func() // and wait
}

type logBuffer struct {
	sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}

func options(root, socket string) Options {
	return Options{
		Store: store.Options{Root: root}, Socket: socket, Limits: DefaultLimits(),
		Log: slog.New(slog.DiscardHandler), Spell: func(command string) string { return command },
	}
}

// serve starts a daemon. When the test ends it stops it, and checks that it gave
// back all that it had lent to clients.
func serve(t testing.TB, opts Options) *served {
	t.Helper()
	logged := new(logBuffer)
	if _, ok := t.(*testing.T); ok {
		opts.Log = slog.New(slog.NewTextHandler(logged, &slog.HandlerOptions{Level: slog.LevelDebug}))
	}
	d, err := Listen(opts)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- d.Serve(ctx) }()
	s := &served{Daemon: d, t: t, root: opts.Store.Root, socket: d.Socket(), logged: logged}
	s.client = &http.Client{Timeout: time.Minute, Transport: &http.Transport{
		DialContext: func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", s.socket) },
	}}
	s.stop = sync.OnceFunc(func() {
		s.client.CloseIdleConnections()
		cancel()
		if err := <-done; err == nil && s.stopsWith != "" || err != nil && !fault.Is(err, s.stopsWith) {
			t.Errorf("Serve: %v", err)
		}
		if !d.memory.TryAcquire(opts.Limits.Memory) || !d.checking.TryAcquire(mostChecking) || !d.scans.TryAcquire(mostScans) {
			t.Error("a request kept its share of the daemon")
		}
		if text := s.log(); strings.Contains(text, "panic") {
			t.Errorf("the daemon logged:\n%s", text)
		}
	})
	t.Cleanup(s.stop)
	return s
}

// serveRun serves a new store with one open run.
func serveRun(t testing.TB, limits Limits) *served {
	t.Helper()
	opts := options(testenv.TempDir(t), "")
	opts.Limits = limits
	s := serve(t, opts)
	s.post("/v1/runs", load.Contract(run)).want(http.StatusOK, "")
	return s
}

// An answer is a reply, with the fields that tests look at.
type answer struct {
	t      testing.TB
	http   int
	header http.Header
	text   string

	Status     string `json:"status"`
	Code       string `json:"code"`
	Ingested   int    `json:"ingested"`
	Duplicates int    `json:"duplicates"`
	Refused    int    `json:"refused"`
	Line       int    `json:"line"`
}

func newAnswer(t testing.TB, status int, text []byte, err error) answer {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	a := answer{t: t, http: status, text: string(text)}
	_ = json.Unmarshal(text, &a) // want notices what is missing
	return a
}

func (a answer) want(status int, code string) answer {
	a.t.Helper()
	if a.http != status || a.Code != code {
		a.t.Fatalf("got %d %.500s\nwant %d %s", a.http, a.text, status, code)
	}
	return a
}

func (a answer) counts(ingested, duplicates, refused int) answer {
	a.t.Helper()
	if a.Ingested != ingested || a.Duplicates != duplicates || a.Refused != refused {
		a.t.Fatalf("got %.500s\nwant %d ingested, %d duplicates, %d refused", a.text, ingested, duplicates, refused)
	}
	return a
}

func (s *served) send(method, path string, body io.Reader) answer {
	s.t.Helper()
	request, err := http.NewRequest(method, "http://evolve"+path, body)
	if err != nil {
		s.t.Fatal(err)
	}
	r, err := s.client.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer r.Body.Close()
	text, err := io.ReadAll(r.Body)
	a := newAnswer(s.t, r.StatusCode, text, err)
	a.header = r.Header
	return a
}

func (s *served) get(path string) answer {
	s.t.Helper()
	return s.send(http.MethodGet, path, nil)
}

func (s *served) post(path string, body []byte) answer {
	s.t.Helper()
	return s.send(http.MethodPost, path, bytes.NewReader(body))
}

// stored validates the ledger, and returns how many receipts it has.
func (s *served) stored() int {
	s.t.Helper()
	reply, err := audit.Validate(context.Background(), audit.Validation{Root: s.root})
	if err != nil {
		s.t.Fatal(err)
	}
	return int(reply.Kinds["receipt"])
}

func receiptLines(from, to int) (lines []byte) {
	for n := from; n < to; n++ {
		lines = load.AppendReceipt(lines, n)
	}
	return lines
}

// eventually waits for what the daemon does in its own time.
func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !happened(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// A rawClient writes HTTP by hand, and may leave it unfinished.
type rawClient struct {
	*load.Conn
	t testing.TB
}

func (s *served) dial(text string) rawClient {
	s.t.Helper()
	conn, err := load.Dial(s.socket)
	testenv.Check(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	testenv.Check(s.t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return rawClient{conn, s.t}.say(text)
}

// begin promises a body of some length, and sends the start of it.
func (s *served) begin(path string, length int, start []byte) rawClient {
	s.t.Helper()
	return s.dial(fmt.Sprintf("POST %s HTTP/1.1\r\nHost: evolve\r\nContent-Length: %d\r\n\r\n%s", path, length, start))
}

func (c rawClient) say(text string) rawClient {
	_, _ = io.WriteString(c, text) // the daemon may have answered and hung up
	return c
}

func (c rawClient) answer() answer {
	c.t.Helper()
	status, text, err := c.Reply()
	return newAnswer(c.t, status, text, err)
}

func (s *served) log() string {
	s.logged.Lock()
	defer s.logged.Unlock()
	return s.logged.text.String()
}
