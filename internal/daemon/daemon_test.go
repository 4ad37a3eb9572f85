package daemon

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/valyala/fasthttp"

	"evolve/internal/daemon/load"
	"evolve/internal/dev/testenv"
	"evolve/internal/store"
	"evolve/ledger"
)

// command takes the ledger's lock as a command would, and returns the entries it saw.
func (s *served) command() (entries int64) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	testenv.Check(s.t, store.With(ctx, store.Options{Root: s.root, Mode: store.Write}, func(open *store.Store) error {
		entries = open.Head().Seq
		return nil
	}))
	return entries
}

func TestBusyDaemonGivesWayToCommands(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	sending := make(chan error, 1)
	go func() {
		_, err := load.Load{Socket: s.socket, Run: run, Writers: 16, Requests: 1_000_000}.Send(ctx)
		sending <- err
	}()
	for seen := s.command(); seen < 2000 && len(sending) == 0; {
		time.Sleep(10 * time.Millisecond)
		seen = s.command()
	}
	cancel()
	if err := <-sending; !errors.Is(err, context.Canceled) {
		t.Errorf("the load should have outlasted the commands: %v", err)
	}
}

func TestHeldLockMeansBusyAndReadsGoOn(t *testing.T) {
	s := serveRun(t, limits(func(l *Limits) { l.Patience = time.Second }))
	lock, err := ledger.Acquire(t.Context(), ledger.Dir(s.root))
	testenv.Check(t, err)
	for _, path := range []string{"/v1/health", "/v1/log", "/v1/validate"} {
		s.get(path).want(http.StatusOK, "")
	}
	s.post(toReceipts, receiptLines(0, 1)).want(http.StatusServiceUnavailable, busy).counts(0, 0, 0)
	testenv.Check(t, lock.Release())
	s.post(toReceipts, receiptLines(0, 1)).want(http.StatusOK, "").counts(1, 0, 0) // so the first was withdrawn
}

func TestStoppingDrains(t *testing.T) {
	s := serveRun(t, limits(func(l *Limits) { l.Drain = time.Minute }))
	body := receiptLines(0, 10)
	underWay := s.dial(fmt.Sprintf("POST %s HTTP/1.1\r\nHost: evolve\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", toReceipts, len(body)))
	underWay.answer().want(http.StatusContinue, "")
	go s.stop()
	eventually(t, "the socket is gone", func() bool { return dial(s.socket) != nil })
	underWay.say(string(body)).answer().want(http.StatusOK, "").counts(10, 0, 0)
	s.stop()
	if s.stored() != 10 || !strings.Contains(s.log(), "drained=true") {
		t.Errorf("%d stored; logged:\n%s", s.stored(), s.log())
	}
}

func TestStoppingIsBounded(t *testing.T) {
	s := serveRun(t, limits(func(l *Limits) { l.Patience, l.Drain = time.Hour, 50*time.Millisecond }))
	lock, err := ledger.Acquire(t.Context(), ledger.Dir(s.root))
	testenv.Check(t, err)
	s.begin(toReceipts, 1000, []byte("{"))
	s.begin(toReceipts, len(receiptLines(0, 1)), receiptLines(0, 1))
	s.dial("GET /v1/health HTTP/1.1\r\nHost: evolve\r\n\r\n").answer()
	s.stop()
	if !strings.Contains(s.log(), "drained=false") {
		t.Errorf("logged:\n%s", s.log())
	}
	testenv.Check(t, lock.Release())
}

// A shakyDisk counts the log's syncs, and fails them on request.
type shakyDisk struct {
	ledger.Dir
	syncs   atomic.Int64
	failing atomic.Bool
}

type shakyLog struct {
	ledger.File
	disk *shakyDisk
}

func (d *shakyDisk) OpenFile(name string, flag int) (ledger.File, error) {
	f, err := d.Dir.OpenFile(name, flag)
	if err == nil && name == ledger.LogFile {
		f = shakyLog{f, d}
	}
	return f, err
}

func (f shakyLog) Sync() error {
	f.disk.syncs.Add(1)
	if f.disk.failing.Load() {
		return syscall.EIO
	}
	time.Sleep(2 * time.Millisecond)
	return f.File.Sync()
}

func TestRepliesWaitForASharedSync(t *testing.T) {
	opts := options(testenv.TempDir(t), "")
	disk := &shakyDisk{Dir: ledger.Dir(opts.Store.Root)}
	opts.Store.FS = disk
	s := serve(t, opts)
	s.post("/v1/runs", load.Contract(run)).want(http.StatusOK, "")
	const n = 2000
	_, err := load.Load{Socket: s.socket, Run: run, Writers: 64, Requests: n}.Send(t.Context())
	testenv.Check(t, err)
	if syncs := disk.syncs.Load(); s.stored() != n || syncs < n/64 || syncs > n/2 {
		t.Errorf("%d receipts stored with %d syncs", s.stored(), syncs)
	}

	disk.failing.Store(true)
	for range 2 { // the second must not pass for a duplicate of the first
		s.post(toReceipts, receiptLines(n, n+1)).want(http.StatusInternalServerError, "system").counts(0, 0, 0)
	}
	disk.failing.Store(false)
	s.post(toReceipts, receiptLines(n, n+1)).want(http.StatusOK, "")
	if s.stored() != n+1 {
		t.Errorf("%d receipts stored", s.stored())
	}
}

func TestDamagedLedgerIsNeverServedAsWhole(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	s.post(toReceipts, receiptLines(0, 3000)).want(http.StatusOK, "")
	s.command()
	s.stopsWith = "event-chain"
	path := filepath.Join(s.root, ledger.LogFile)
	text, err := os.ReadFile(path)
	testenv.Check(t, err)
	text[len(text)-20] ^= 1
	testenv.Check(t, os.WriteFile(path, text, 0o600))

	for _, a := range []answer{s.get("/v1/health"), s.get("/v1/validate"), s.post(toReceipts, receiptLines(3000, 3001))} {
		a.want(http.StatusInternalServerError, "event-chain")
	}
	if _, _, err := s.dial("GET /v1/log HTTP/1.1\r\nHost: evolve\r\n\r\n").Reply(); err == nil {
		t.Error("the log ended as if it were whole")
	}
}

func TestAnOlderCopyOfTheLedgerIsNeitherExtendedNorVouchedFor(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	s.stopsWith = store.ErrReplaced
	older := map[string][]byte{}
	for _, name := range []string{ledger.LogFile, ledger.HeadFile} {
		text, err := os.ReadFile(filepath.Join(s.root, name))
		testenv.Check(t, err)
		older[name] = text
	}
	s.post(toReceipts, receiptLines(0, 1)).want(http.StatusOK, "")
	lock, err := ledger.Acquire(t.Context(), ledger.Dir(s.root)) // so the daemon is between turns
	testenv.Check(t, err)
	var waiting []rawClient // the daemon answers requests under way before it stops
	for name, text := range older {
		testenv.Check(t, os.WriteFile(filepath.Join(s.root, name), text, 0o600))
	}
	for _, request := range []string{"GET /v1/validate", "POST /v1/checkpoint", "POST /v1/runs/" + run + "/compile"} {
		waiting = append(waiting, s.dial(request+" HTTP/1.1\r\nHost: evolve\r\n\r\n"))
	}
	testenv.Check(t, lock.Release())
	for _, conn := range waiting {
		if status, reply, err := conn.Reply(); err == nil && !bytes.Contains(reply, []byte(store.ErrReplaced)) {
			t.Errorf("%d %s", status, reply)
		}
	}
	eventually(t, "the daemon has stopped", func() bool { return dial(s.socket) != nil })
}

func TestNothingOfARecordIsLoggedNorASecretEchoed(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	secret := "sk-" + "proj-" + strings.Repeat("a1b2", 8)
	s.post(toReceipts, receiptLines(0, 1)).want(http.StatusOK, "")
	for _, a := range []answer{
		s.post(toReceipts, bytes.Replace(receiptLines(1, 2), []byte("maker"), []byte(secret), 1)).want(http.StatusUnprocessableEntity, "secret-content"),
		s.post(load.ReceiptsPath(secret), receiptLines(1, 2)), s.get("/" + secret), s.get("/v1/log?" + secret),
		s.post("/v1/entries/"+secret, nil), s.get("/v1/runs/" + run + "/candidates/" + secret + "/todo"),
	} {
		if a.http < 400 || strings.Contains(a.text, secret) {
			t.Errorf("%d %s", a.http, a.text)
		}
	}
	s.stop()
	for word, want := range map[string]bool{secret: false, run: false, "evidence-": false, "route=/v1/runs/{run}/receipts status=422": true} {
		if strings.Contains(s.log(), word) != want {
			t.Errorf("%q in the log should be %v:\n%s", word, want, s.log())
		}
	}
}

func TestPanicFailsOnlyItsCall(t *testing.T) {
	c := &call{Daemon: &Daemon{opts: options("", "")}, working: t.Context(), exchange: new(fasthttp.RequestCtx)}
	c.run(func(*call) error { panic("a fault") })
	newAnswer(t, c.exchange.Response.StatusCode(), c.exchange.Response.Body(), nil).want(http.StatusInternalServerError, "internal")
}
