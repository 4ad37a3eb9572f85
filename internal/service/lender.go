package service

import (
	"context"

	"evolve/internal/store"
)

// A Lender lends a Session for the length of one call, and commits what was done
// with it. An operation that also reads or writes other files takes a Lender, so
// that it holds the store's lock only while it needs the store.
type Lender func(use func(Session) error) error

// Ask puts one request to a borrowed Session.
func Ask[Reply any](lend Lender, request func(Session) (Reply, error)) (reply Reply, err error) {
	err = lend(func(s Session) (err error) {
		reply, err = request(s)
		return err
	})
	return reply, err
}

// Lend returns a Lender that opens the store afresh for each call.
func Lend(ctx context.Context, opts store.Options, spell func(string) string) Lender {
	return LendFrom(func(work func(*store.Store) error) error { return store.With(ctx, opts, work) }, spell)
}

// LendFrom returns a Lender of the store that do works on, such as a [store.Queue]'s.
func LendFrom(do func(work func(*store.Store) error) error, spell func(string) string) Lender {
	return func(use func(Session) error) error {
		return do(func(s *store.Store) error { return use(Session{Store: s, Spell: spell}) })
	}
}

func (lend Lender) do(work func(*store.Store) error) error {
	return lend(func(s Session) error { return work(s.Store) })
}
