package git

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/text/plain"
)

// Commit returns the id of the commit that ref names.
func (r *Repo) Commit(ctx context.Context, ref string) (string, error) {
	id, err := r.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if fault.Is(err, "git-failed") {
		return "", fault.Refuse("unknown-ref", "this clone has no commit called %q", ref).
			WithHint("check the spelling, or fetch it: %s", r.fetchCommand(ctx, ref))
	}
	return id, err
}

// fetchCommand returns a command after which ref names a commit. It keeps a
// shallow clone small, and never makes a whole clone shallow.
func (r *Repo) fetchCommand(ctx context.Context, ref string) string {
	fetch := "git fetch "
	if r.isShallow(ctx) {
		if strings.ContainsAny(ref, "~^") {
			return "git fetch --unshallow"
		}
		fetch += "--depth=1 "
	}
	remotes, _ := r.Run(ctx, "remote") // with none, the usual name is as good as any
	remote, branch, _ := strings.Cut(ref, "/")
	switch {
	case slices.Contains(strings.Fields(remotes), remote):
		return fetch + plain.Quote(remote) + " " + plain.Quote(branch+":refs/remotes/"+ref)
	case len(ref) >= 40 && strings.Trim(ref, "0123456789abcdef") == "":
		return fetch + "origin " + ref
	}
	return fetch + "origin " + plain.Quote(ref+":"+ref)
}

func (r *Repo) isShallow(ctx context.Context) bool {
	answer, _ := r.line(ctx, "rev-parse", "--is-shallow-repository") // only ever chooses a wording or a fallback
	return answer == "true"
}

// Base returns the commit at which HEAD left ref. A shallow clone may not
// reach back that far. Base then returns ref's own commit with exact false:
// what differs from it includes what has changed on ref meanwhile.
func (r *Repo) Base(ctx context.Context, ref string) (id string, exact bool, err error) {
	tip, err := r.Commit(ctx, ref)
	if err != nil {
		return "", false, err
	}
	id, err = r.line(ctx, "merge-base", tip, "HEAD")
	if fault.Is(err, "git-failed") {
		return tip, false, nil
	}
	return id, true, err
}

// DefaultBranch returns the branch that work is merged into: a pull request's
// target, else origin's default, else one of the usual names. It is "" if there is none.
func (r *Repo) DefaultBranch(ctx context.Context) string {
	for _, variable := range []string{"GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"} {
		if target := os.Getenv(variable); target != "" {
			return "origin/" + target
		}
	}
	origins, _ := r.line(ctx, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD") // not every clone has one
	for _, ref := range []string{origins, "origin/main", "origin/master", "main", "master", "trunk", "develop"} {
		if _, err := r.Commit(ctx, ref); err == nil {
			return ref
		}
	}
	return ""
}

// OriginsDefault asks origin for its default branch, which a clone of one other
// branch does not know. It returns origin/NAME, or "" if there is no answer.
func (r *Repo) OriginsDefault(ctx context.Context) string {
	answer, _ := r.Run(ctx, "ls-remote", "--symref", "origin", "HEAD")
	target, _, _ := strings.Cut(answer, "\t")
	if name, ok := strings.CutPrefix(target, "ref: refs/heads/"); ok {
		return "origin/" + name
	}
	return ""
}

// FetchBase is Base, but first fetches what the clone lacks of a branch of origin
// and of HEAD's history. That changes no ref but origin/NAME.
func (r *Repo) FetchBase(ctx context.Context, ref string) (id string, exact bool, err error) {
	id, exact, err = r.Base(ctx, ref)
	branch, ofOrigin := strings.CutPrefix(ref, "origin/")
	if exact || !ofOrigin {
		return id, exact, err
	}
	fetch := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "origin", "+refs/heads/" + branch + ":refs/remotes/" + ref}
	if !r.isShallow(ctx) {
		_, _ = r.Run(ctx, fetch...) // Base says what is still missing
		return r.Base(ctx, ref)
	}
	head, err := r.Commit(ctx, "HEAD")
	if err != nil {
		return "", false, err
	}
	for depth := 32; !exact && depth <= 32<<10; depth <<= 5 {
		deeper := slices.Concat(fetch, []string{"--depth=" + strconv.Itoa(depth)})
		if _, err := r.Run(ctx, append(deeper, head)...); err != nil { // origin may not have HEAD
			_, _ = r.Run(ctx, deeper...)
		}
		id, exact, err = r.Base(ctx, ref)
		if err != nil {
			break
		}
	}
	return id, exact, err
}

// LastChange returns the short id and the author's address of the latest commit
// that changed something under name.
func (r *Repo) LastChange(ctx context.Context, name string) (commit, author string, err error) {
	line, err := r.line(ctx, "log", "-1", "--no-merges", "--no-show-signature", "--format=%h %ae", "--", literal+name)
	commit, author, _ = strings.Cut(line, " ")
	if err == nil && commit == "" {
		err = fault.Refuse("unknown-ref", "no commit has changed %s", name)
	}
	return commit, author, err
}
