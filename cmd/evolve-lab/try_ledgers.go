package main

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/lab/gate"
	"evolve/internal/lab/git"
	"evolve/internal/lab/ledgerbranch"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/try"
	"evolve/internal/service"
	"evolve/internal/service/audit"
	"evolve/internal/store"
	"evolve/internal/text/plain"
	"evolve/ledger"
)

// tryLedgers is where try's tests are recorded.
type tryLedgers interface {
	gate.Ledgers
	Warnings() []string // for the report, once the tests are over
	Close()
}

// openLedgers also sets o.Store, to say where they are.
func (o *tryOptions) openLedgers(ctx context.Context, env *cli.Env) (_ tryLedgers, err error) {
	secret := os.Getenv(keyVariable)
	if err := os.Unsetenv(keyVariable); err != nil { // no harness, judge or check inherits it
		return nil, err
	}
	if o.branch == "" {
		o.Store, err = store.WritableRoot(env.StateRoot)
		return inStore{env, o.Store}, err
	}
	options := ledgerbranch.Options{Name: o.branch, Delay: pushDelay, Notify: env.Notef}
	if options.Key, err = signingKey(o.keyFile, secret); err != nil {
		return nil, err
	}
	repo, err := git.Open(ctx, cmp.Or(o.Skill, "."))
	if err != nil {
		return nil, err
	}
	o.Store = "the branch origin/" + o.branch
	branch, err := ledgerbranch.Open(ctx, repo, options)
	return onBranch{branch}, err
}

// keyVariable holds a signing key itself, as a CI service passes a secret.
const keyVariable = "EVOLVE_SIGNING_KEY"

// signingKey returns nil if there is none, as on a fork, where a secret is empty.
func signingKey(file, secret string) (*ledger.SigningKey, error) {
	switch {
	case file != "":
		return audit.ReadSigningKey(file)
	case strings.TrimSpace(secret) == "":
		return nil, nil
	}
	key, err := ledger.ParseSigningKey(secret)
	if err != nil {
		return nil, fault.From(err).In(keyVariable).WithHint("it must hold the one line of the file that `evolve key --new FILE` makes")
	}
	return key, nil
}

// inStore keeps every skill's tests in one state root.
type inStore struct {
	env  *cli.Env
	root string
}

func (s inStore) Preview(ctx context.Context, t *try.Test) (try.Outlook, error) {
	return t.Preview(ctx, service.Lend(ctx, store.Options{Root: s.root, Mode: store.Read, Notify: s.env.Notef}, s.env.Command))
}

func (s inStore) Run(ctx context.Context, t *try.Test, watch func(try.Progress)) (try.Summary, error) {
	return t.Run(ctx, lender(ctx, s.env, s.root), watch)
}

func (inStore) Warnings() []string { return nil }
func (inStore) Close()             {}

// onBranch keeps each skill's tests in its ledger on a branch.
type onBranch struct{ *ledgerbranch.Branch }

const (
	// pushDelay is the most work that a job can lose by being killed outright.
	pushDelay = 10 * time.Second
	// lastPushTimeout bounds the push of a test that was cut short.
	lastPushTimeout = time.Minute
)

func (b onBranch) Preview(ctx context.Context, t *try.Test) (try.Outlook, error) {
	return t.Preview(ctx, b.Ledger(t.Name()).Reader(ctx))
}

func (b onBranch) Run(ctx context.Context, t *try.Test, watch func(try.Progress)) (try.Summary, error) {
	l := b.Ledger(t.Name())
	t.Deferring = l.Deferring(ctx)
	result, err := t.Run(ctx, l.Lender(ctx), watch)
	if err != nil && !fault.Is(err, ledgerbranch.ErrUnreachable) { // what was paid for is pushed all the same
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastPushTimeout)
		defer cancel()
		err = cmp.Or(l.Flush(last), err)
	}
	if fault.Is(err, ledgerbranch.ErrUnreachable) {
		cache, _ := run.CacheDir("") // the runs were kept there
		return result, fault.From(err).WithHint("any finished runs are kept in %s. "+
			"Once the branch takes pushes, the same command submits them without paying again; "+
			"on another machine, set %s to a copy of that folder and add --by %s", plain.Quote(cache), run.CacheVariable, t.Terms.Runner)
	}
	return result, err
}

func (b onBranch) Warnings() []string {
	if !b.ReadOnly() {
		return nil
	}
	return []string{"tested in a scratch store, with no write access to the ledger branch: nothing was recorded or charged"}
}
