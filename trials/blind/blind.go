// Package blind runs A/B trials whose reviewer cannot tell the arms apart and
// whose maker cannot change them afterwards.
//
// [Seal] splits a [Spec] into a [Packet] for the reviewer and a [Sealed] secret,
// tied together by one commitment ([Commit]). The reviewer sends back an
// [Evaluation], or each member of a [Panel] does. A [Count] gathers them, opens the
// commitment and gives the verdict.
//
// The verdict itself comes from [Judge], which sees no prompt, answer, note or
// case name. So a ledger can keep its inputs (a [Pledge], a panel's [Ballot]s and
// a [Disclosure]) and compute it again without holding any free text.
//
// The package touches no disk, clock or source of randomness.
package blind

import (
	"evolve/contracts"
	"evolve/contracts/fault"
)

// Limits on a trial. The schemas state the first one too.
const (
	MaxCases     = 10_000
	MaxSpecBytes = 512 << 20

	// MaxPacketBytes has room for the packet of any spec, however it is escaped.
	MaxPacketBytes = 8 * MaxSpecBytes
)

// A Variant is a place in the packet, which either arm may take.
type Variant string

// The variants.
const (
	VariantA Variant = "variant_a"
	VariantB Variant = "variant_b"
)

// Arms holds one T for each arm.
type Arms[T any] struct {
	Baseline  T `json:"baseline"`
	Candidate T `json:"candidate"`
}

// Variants holds one T for each variant.
type Variants[T any] struct {
	A T `json:"variant_a"`
	B T `json:"variant_b"`
}

// hide puts the candidate's T at the given place and the baseline's at the other.
func hide[T any](arms Arms[T], candidate Variant) Variants[T] {
	if candidate == VariantA {
		return Variants[T]{arms.Candidate, arms.Baseline}
	}
	return Variants[T]{arms.Baseline, arms.Candidate}
}

// reveal undoes hide.
func reveal[T any](variants Variants[T], candidate Variant) Arms[T] {
	if candidate == VariantA {
		return Arms[T]{variants.B, variants.A}
	}
	return Arms[T]{variants.A, variants.B}
}

// CheckReviewer refuses a reviewer who shares an id or a lineage with a proposer.
func CheckReviewer(reviewer contracts.Actor, proposers ...contracts.Actor) error {
	for _, proposer := range proposers {
		if !reviewer.IndependentOf(proposer) {
			return fault.Refuse("self-review", "the reviewer %s shares an id or a lineage with the proposer %s", reviewer, proposer).
				WithHint("a reviewer must differ from each proposer in both: ask another person, or another vendor's judge")
		}
	}
	return nil
}
