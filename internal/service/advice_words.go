package service

import (
	"evolve/internal/evals"
	"evolve/internal/evals/words"
)

// Names are the user's own words for a case and a check. Only a caller that has
// the user's files can fill them in.
type Names struct {
	CaseName  string `json:"case_name,omitzero"`
	CheckName string `json:"check_name,omitzero"`
}

// AddWords gives the reply the user's own words, and reports whether no name is left with only a digest.
func (r *CompileReply) AddWords(book words.Book) (complete bool) {
	complete = true
	find := func(caseID, check string) Names {
		n := Names{book.Case(caseID), book.Check(check)}
		if n.CaseName == "" && evals.IsDigest(caseID) || n.CheckName == "" && evals.IsDigest(check) {
			complete = false
		}
		return n
	}
	for i, p := range r.Patterns {
		r.Patterns[i].Names = find(p.Signature.Case, p.Signature.Check)
	}
	for i, problem := range r.ToFix {
		r.ToFix[i].Names = find(problem.Case, problem.Check)
		for j, failure := range problem.Failures {
			problem.Failures[j].Names = find(failure.Signature.Case, "")
		}
	}
	for i, mend := range r.Mended {
		r.Mended[i].Names = find(mend.Case, mend.Check)
	}
	return complete
}
