package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/graders"
	"evolve/internal/lab/run/referee"
	"evolve/internal/report/reviewpage"
	"evolve/internal/text/plain"
	"evolve/trials/blind"
)

func runReview(ctx context.Context, env *cli.Env, path string, actor contracts.Actor, o reviewOptions) error {
	packet, err := files.Parse(path, blind.MaxPacketBytes, blind.ReadPacket)
	if err != nil {
		return err
	}
	if o.out == "" {
		var panellist contracts.Actor
		if packet.Panel != nil {
			panellist = actor
		}
		o.out = filepath.Join(filepath.Dir(path), reviewpage.EvaluationName(packet.TrialID, packet.Commitment, panellist))
	}
	earlier, err := earlierEvaluation(o.out)
	if err != nil {
		return err
	}
	r := referee.Referee{Actor: actor, Jobs: o.jobs}
	evaluation, err := r.Begin(packet, earlier)
	if err != nil {
		return err
	}
	if earlier != nil && !earlier.Unfinished {
		env.Notef("%s is finished already, so the judge was not asked again", o.out)
	} else if err := o.askJudge(ctx, env, r, packet, evaluation); err != nil {
		return err
	}
	return printReview(env, path, o.out, evaluation)
}

// earlierEvaluation returns the evaluation at path, or nil if a new one can be written there.
func earlierEvaluation(path string) (*blind.Evaluation, error) {
	if _, err := os.Lstat(path); err != nil {
		return nil, files.CheckNew(path)
	}
	earlier, err := files.Parse(path, blind.MaxSpecBytes, blind.ReadEvaluation)
	if err != nil {
		return nil, files.ErrOccupied(path, "an evaluation")
	}
	return earlier, nil
}

func (o reviewOptions) askJudge(ctx context.Context, env *cli.Env, r referee.Referee, p *blind.Packet, e *blind.Evaluation) error {
	scratch, err := run.NewScratch()
	if err != nil {
		return err
	}
	defer scratch.Remove()
	if r.Judge, err = graders.NewJudge(o.judge, scratch.Dir); err != nil {
		return err
	}
	if r.WorkDir, err = scratch.NewDir(); err != nil {
		return err
	}
	progress := env.Progress("judging", int64(len(p.Cases)-len(e.Cases)))
	defer progress.Stop()
	var saved time.Time
	save := func() error {
		saved = time.Now()
		return files.ReplaceFile(o.out, 0o644, files.Indented(e))
	}
	err = r.Review(ctx, p, e, func() error {
		progress.Add(1)
		if time.Since(saved) < time.Second { // a quick judge would have the whole file written for every case
			return nil
		}
		return save()
	})
	if len(e.Cases) > 0 {
		err = cmp.Or(save(), err)
	}
	if _, failed := errors.AsType[*graders.Failure](err); failed {
		return fault.New(fault.System, "judge-failed", "%w", err).
			WithHint("%d of %d cases are judged and kept; the same command goes on from there", len(e.Cases), len(p.Cases))
	}
	return err
}

type reviewReply struct {
	Status           string                `json:"status"`
	TrialID          string                `json:"trial_id"`
	Commitment       contracts.Digest      `json:"packet_sha256"`
	Evaluator        contracts.Actor       `json:"evaluator"`
	File             string                `json:"evaluation"`
	Cases            int                   `json:"cases"`
	Abstained        int                   `json:"abstained"`
	ReleaseAuthority contracts.NoAuthority `json:"release_authority"`
}

func printReview(env *cli.Env, packet, file string, e *blind.Evaluation) error {
	reply := reviewReply{Status: "EVALUATION_WRITTEN", TrialID: e.TrialID, Commitment: e.Commitment, Evaluator: e.Evaluator, File: file, Cases: len(e.Cases)}
	for _, c := range e.Cases {
		if c.Abstain {
			reply.Abstained++
		}
	}
	if env.JSON {
		return env.PrintJSON(reply)
	}
	env.Printf("%s reviewed %s of %s, and abstained in %d.\n", e.Evaluator, plain.Count(reply.Cases, "case"), e.TrialID, reply.Abstained)
	env.Printf("Wrote %s; its notes give the judge's reasons.\n", plain.Safe(file))
	env.Next(env.Command("evolve trial resolve --packet " + plain.Quote(packet) + " --sealed " + plain.Quote(sealedBeside(packet)) + " --evaluation " + plain.Quote(file)))
	return nil
}

// sealedBeside returns the file that is named like the packet, with "sealed" for "packet".
// A reviewer who is not the trial's maker has none, and gets a placeholder.
func sealedBeside(packet string) string {
	dir, name := filepath.Split(packet)
	sealed := dir + strings.ReplaceAll(name, "packet", "sealed")
	if _, err := os.Stat(sealed); err != nil || sealed == packet {
		return "SEALED.json"
	}
	return sealed
}
