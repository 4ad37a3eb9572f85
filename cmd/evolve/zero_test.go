package main

import (
	"bufio"
	"context"
	"io"
	"reflect"
	"testing"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/ledger"
	"evolve/ledger/bundle"
	"evolve/patterns"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/blind"
	"evolve/trials/fixed"
	"evolve/trials/seqplan"
	"evolve/trials/sequential"
	"evolve/trials/stats"
)

// Every method is called on a zero value, with empty arguments. One that hangs meets the test's own timeout.
func TestZeroValuesOfPublicTypesDoNotPanic(t *testing.T) {
	for _, zero := range []any{
		new(contracts.Actor), new(contracts.Contract), new(contracts.Digest), new(contracts.NoAuthority), new(fault.Error),
		new(schemas.Limits), new(schemas.Part), new(schemas.Scanner), new(schemas.Schema), new(schemas.Span), new(patterns.NearMiss),
		new(patterns.Pattern), new(patterns.Pool), new(patterns.Ranking), new(patterns.Receipt), new(patterns.Signature),
		new(patterns.Tally), new(ledger.Checkpoint), new(ledger.Damage), new(ledger.Entry), new(ledger.Hash), new(ledger.Key),
		new(ledger.Lock), new(ledger.Reader), new(ledger.SignedCheckpoint), new(ledger.Tree), new(ledger.Writer), new(bundle.Reader),
		new(bundle.Writer), new(trials.Assessment), new(trials.Baseline), new(trials.Candidate), new(trials.CaseScores),
		new(trials.CaseSet), new(trials.Decision), new(trials.ErrorClass), new(trials.Finding), new(trials.Intake), new(trials.Lost),
		new(trials.MeasuredPair), new(trials.Measurement), new(trials.Pair), new(trials.Plan), new(trials.Row), new(trials.RowRules),
		new(trials.Score), new(trials.Test), new(trials.Usage), new(trials.Veto), new(blind.Agreement), new(blind.Count),
		new(blind.Reviewers), new(blind.Sealed), new(blind.Signal), new(blind.Spec), new(blind.Terms), new(blind.Verdict),
		new(fixed.Past), new(fixed.Plan), new(fixed.PlanRequest), new(fixed.Progress), new(seqplan.NoPast), new(seqplan.Plan),
		new(seqplan.Progress), new(seqplan.Request), new(sequential.Known), new(sequential.Terms), new(sequential.Test),
		new(stats.Ratio), new(stats.Vote),
	} {
		of := reflect.TypeOf(zero)
		for method := range of.Methods() {
			if undefinedAtZero[of.String()+"."+method.Name] {
				continue
			}
			t.Run(of.String()+"."+method.Name, func(t *testing.T) {
				defer func() {
					if cause := recover(); cause != nil {
						t.Error(cause)
					}
				}()
				var args []reflect.Value
				for in := range method.Type.Ins() {
					args = append(args, emptyValue(t, in))
				}
				if method.Type.IsVariadic() {
					args[len(args)-1] = emptyValue(t, method.Type.In(len(args)-1).Elem())
				}
				method.Func.Call(args)
			})
		}
	}
}

// undefinedAtZero are the methods that would divide by it, as their comments say.
var undefinedAtZero = map[string]bool{"*stats.Ratio.Inverse": true}

// emptyValue is the zero value, but a pointer has one to point at, and a function returns them.
func emptyValue(t *testing.T, of reflect.Type) reflect.Value {
	switch {
	case of == reflect.TypeFor[context.Context]():
		return reflect.ValueOf(t.Context())
	case of == reflect.TypeFor[*bufio.Writer]():
		return reflect.ValueOf(bufio.NewWriter(io.Discard))
	case of.Kind() == reflect.Pointer:
		return reflect.New(of.Elem())
	case of.Kind() == reflect.Func:
		return reflect.MakeFunc(of, func([]reflect.Value) (results []reflect.Value) {
			for out := range of.Outs() {
				results = append(results, reflect.Zero(out))
			}
			return results
		})
	}
	return reflect.Zero(of)
}
