package ledgerbranch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/service"
	"evolve/internal/service/signing"
	"evolve/internal/store"
	"evolve/ledger"
)

// A base is the branch's version of a ledger, on which a copy builds.
type base struct {
	blob string // git's id of log; "" if the branch has no such ledger
	log  string
}

// path returns where one of the ledger's files is on the branch.
func (l *Ledger) path(name string) string { return path.Join(folder, l.skill, name) }

// refresh replaces the copy if the fetched branch has another version of the ledger,
// and then makes the deferred requests again.
func (l *Ledger) refresh(ctx context.Context) (replaced bool, err error) {
	blob := l.branch.remote.Blobs[l.path(ledger.LogFile)]
	if blob == l.base.blob && !l.spoiled {
		return false, nil
	}
	l.spoiled = true
	log, err := l.checkOut(ctx)
	if err != nil {
		return true, err
	}
	if !strings.HasPrefix(log, l.base.log) {
		return true, fault.New(fault.Broken, store.ErrReplaced, "%s has lost entries that it had earlier in this job", l).
			WithHint("someone has rewritten or deleted the branch; put it back, and protect it against force pushes")
	}
	l.base = base{blob, log}
	if len(l.deferred) > 0 {
		err = l.lend(ctx, store.Create)(l.repeatDeferred)
	}
	l.spoiled = err != nil
	return true, err
}

func (l *Ledger) repeatDeferred(s service.Session) error {
	for _, use := range l.deferred {
		if err := use(s); err != nil {
			return err
		}
	}
	return nil
}

// checkOut makes the copy from the branch's files, and returns the log.
func (l *Ledger) checkOut(ctx context.Context) (log string, err error) {
	if err := errors.Join(os.RemoveAll(l.root), os.MkdirAll(l.root, 0o700)); err != nil {
		return "", err
	}
	for _, name := range []string{ledger.LogFile, ledger.HeadFile, checkpointFile} {
		content, err := l.branch.remote.Read(ctx, l.path(name))
		if err == nil && content != "" {
			err = os.WriteFile(filepath.Join(l.root, name), []byte(content), 0o600)
		}
		if err != nil {
			return "", err
		}
		if name == ledger.LogFile {
			log = content
		}
	}
	return log, nil
}

// outgoing returns the files to push, by their paths, or none if the copy has added
// nothing. They are named one by one, so nothing else of a store can reach the branch.
func (l *Ledger) outgoing(ctx context.Context) (map[string]string, error) {
	info, err := os.Stat(filepath.Join(l.root, ledger.LogFile))
	if err != nil || info.Size() == int64(len(l.base.log)) || l.branch.readOnly {
		return nil, err
	}
	names := []string{ledger.LogFile, ledger.HeadFile}
	if l.branch.Key != nil {
		// It signs only a ledger that replays, and that extends the checkpoint before.
		signer := signing.Signer{Store: store.Options{Root: l.root}, Key: l.branch.Key}
		if _, err := signer.Checkpoint(ctx, filepath.Join(l.root, checkpointFile)); err != nil {
			return nil, fault.From(err).At(l.String(), 0)
		}
		names = append(names, checkpointFile)
	}
	files := map[string]string{l.path(".gitattributes"): "* -text\n"} // line ends are hashed
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(l.root, name))
		if err != nil {
			return nil, err
		}
		files[l.path(name)] = string(content)
	}
	return files, nil
}

// String says where the ledger is, as git would.
func (l *Ledger) String() string { return fmt.Sprintf("origin/%s:%s", l.branch.Name, l.path("")) }
