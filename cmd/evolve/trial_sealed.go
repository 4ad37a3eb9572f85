package main

import (
	"path/filepath"

	"evolve/contracts"
	"evolve/internal/cli"
	"evolve/internal/report/reviewpage"
	"evolve/internal/service"
	"evolve/internal/text/plain"
	"evolve/trials/blind"
)

func printSealing(env *cli.Env, sealing service.Sealing, reply service.SealReply) error {
	if env.JSON {
		return env.PrintJSON(reply)
	}
	out := sealing.Out
	for _, warning := range reply.Warnings {
		env.Notef("%s", warning)
	}
	env.Printf("Sealed %s: %s, packet %s.\n", reply.TrialID, plain.Count(reply.Cases, "case"), reply.Commitment.Short())
	if b := reply.Binding; b != nil {
		env.Printf("It is bound to %s in %s, whose decision now waits for it.\n", b.CandidateID, b.RunID)
	}
	send, reviewers := "send to the reviewer", reply.Panel
	if reviewers != nil {
		send = "send to each reviewer"
		env.Printf("It opens when these have all marked: %s.\n", reviewers)
	} else {
		reviewers = blind.Reviewers{{}}
	}
	rows := [][]string{{out.Packet, send}}
	if out.Page != "" {
		rows = [][]string{{out.Page, send + "; it opens in any browser"}, {out.Packet, "keep; a reviewer that is a program reads this instead"}}
	}
	if out.Artifacts != "" {
		rows = append(rows, []string{out.Artifacts, send + ": the artifacts, named by case and answer"})
	}
	env.Printf("\n")
	plain.Table(env.Stdout, "  ", append(rows, []string{out.Sealed, "keep, and keep secret: it says which answer is whose"}))
	env.Next(append(judgeCommands(env, sealing), resolveCommand(env, out, reply.TrialID, reply.Commitment, reviewers))...)
	return nil
}

// judgeCommands spells a review by each judge whose evaluation the trial would take.
func judgeCommands(env *cli.Env, sealing service.Sealing) (commands []string) {
	if sealing.Spec.IsOutcomeTrial() {
		return nil
	}
	panel := sealing.Spec.Panel
	for _, judge := range blind.Judges() {
		command := env.Command("evolve-lab review " + plain.Quote(sealing.Out.Packet) + " --judge " + judge.ID)
		switch {
		case panel != nil && panel.Admit(judge) == nil:
			commands = append(commands, command)
		case panel == nil && blind.CheckReviewer(judge, sealing.Proposers()...) == nil:
			return []string{command + "   # unless a person reviews it"}
		}
	}
	return commands
}

// resolveCommand spells the command that takes the files which these reviewers will send, once
// they lie beside the packet.
func resolveCommand(env *cli.Env, files service.TrialFiles, trialID string, packet contracts.Digest, reviewers blind.Reviewers) string {
	words := "evolve trial resolve --packet " + plain.Quote(files.Packet) + " --sealed " + plain.Quote(files.Sealed)
	for _, reviewer := range reviewers {
		name := reviewpage.EvaluationName(trialID, packet, reviewer)
		words += " --evaluation " + plain.Quote(filepath.Join(filepath.Dir(files.Packet), name))
	}
	return env.Command(words)
}
