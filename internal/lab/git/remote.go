package git

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"evolve/contracts/fault"
)

// A RemoteBranch is one branch of origin, read and added to through a bare
// repository of our own. The user's repository only says how to reach origin, so
// it does not matter how shallow it is, and a kill leaves nothing behind in it.
type RemoteBranch struct {
	Tip   string            // as last fetched or pushed; "" if there is no such branch
	Blobs map[string]string // the id of each file at Tip, by its path

	repo *Repo
	bare call
	ref  string
}

// The bare repository's own refs.
const fetchedRef, madeRef = "refs/heads/fetched", "refs/heads/made"

// networkTimeout bounds one exchange with origin.
const networkTimeout = 5 * time.Minute

// RemoteBranch prepares to work on origin's branch of this name, in the empty
// folder scratch. It does not reach origin yet.
func (r *Repo) RemoteBranch(ctx context.Context, name, scratch string) (*RemoteBranch, error) {
	b := &RemoteBranch{repo: r, ref: "refs/heads/" + name}
	if _, err := r.Run(ctx, "check-ref-format", b.ref); err != nil {
		return nil, fault.Refuse("unknown-ref", "%q cannot be the name of a branch", name)
	}
	if _, err := r.Run(ctx, "remote", "get-url", "origin"); err != nil {
		return nil, fault.Refuse("no-remote", "this repository has no remote called origin, to keep the branch %s", name).
			WithHint("add one: git remote add origin URL")
	}
	var err error
	b.bare, err = r.initBare(ctx, scratch)
	return b, err
}

func (b *RemoteBranch) run(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	return b.repo.run(ctx, b.bare, args...)
}

// Fetch brings Tip and Blobs up to date. It fetches no history.
func (b *RemoteBranch) Fetch(ctx context.Context) error {
	refs, err := b.run(ctx, "ls-remote", "--heads", "origin", b.ref)
	switch {
	case err != nil:
		return err
	case !strings.Contains(refs, "\t"+b.ref+"\n"):
		b.Tip, b.Blobs = "", nil
		return nil
	case b.Tip != "" && strings.Contains(refs, b.Tip+"\t"+b.ref+"\n"):
		return nil
	}
	if _, err := b.run(ctx, "fetch", "--quiet", "--no-tags", "--depth=1", "origin", "+"+b.ref+":"+fetchedRef); err != nil {
		return err
	}
	return b.moveTo(ctx, fetchedRef)
}

func (b *RemoteBranch) moveTo(ctx context.Context, ref string) error {
	tip, err := b.run(ctx, "rev-parse", ref)
	if err != nil {
		return err
	}
	listing, err := b.run(ctx, "ls-tree", "-r", "-z", ref)
	if err != nil {
		return err
	}
	b.Tip, b.Blobs = strings.TrimSpace(tip), map[string]string{}
	for name, about := range described(listing) {
		b.Blobs[name] = about[2] // after the mode and the type
	}
	return nil
}

// Read returns the content of a file at Tip, which is empty if there is none.
func (b *RemoteBranch) Read(ctx context.Context, name string) (string, error) {
	if b.Blobs[name] == "" {
		return "", nil
	}
	return b.run(ctx, "cat-file", "blob", b.Blobs[name])
}

// ErrDenied is the code of a push that origin refused for lack of write access.
const ErrDenied = "push-denied"

// denial matches how hosts, ssh and git itself say that. Git has no status for it.
var denial = regexp.MustCompile(`(?i)error: 40[13]\b|\bdenied\b|insufficient permission|not (allowed|granted|authorized)|read[ -]only|` +
	`authentication failed|could not read (username|password)|unable to create temporary object directory`)

// Push adds a commit on Tip that writes these files, by their paths, which need no
// quoting. It fails if origin's branch has moved. After an error the commit may or
// may not be there: fetch to find out.
func (b *RemoteBranch) Push(ctx context.Context, message string, files map[string]string) error {
	var commit strings.Builder
	fmt.Fprintf(&commit, "commit %s\ncommitter evolve-lab <evolve-lab@example.invalid> now\ndata %d\n%s\n", madeRef, len(message), message)
	if b.Tip != "" {
		fmt.Fprintf(&commit, "from %s\n", b.Tip)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(&commit, "M 100644 inline %s\ndata %d\n%s\n", name, len(files[name]), files[name])
	}
	if _, err := b.repo.run(ctx, call{env: b.bare.env, stdin: commit.String()}, "fast-import", "--quiet", "--force", "--date-format=now"); err != nil {
		return err
	}
	_, err := b.run(ctx, "push", "--quiet", "--no-follow-tags", "origin", madeRef+":"+b.ref)
	if fault.Is(err, "git-failed") && denial.MatchString(err.Error()) {
		return fault.New(fault.System, ErrDenied, "%v", err)
	} else if err != nil {
		return err
	}
	return b.moveTo(ctx, madeRef)
}
