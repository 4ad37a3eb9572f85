package oracles

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"evolve/internal/dev/testenv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// programs returns the folder that holds claude and codex.
func programs(t *testing.T) string {
	dir := os.Getenv("EVOLVE_ORACLES")
	if dir == "" {
		t.Skip("needs Claude Code and Codex: run `make oracles`")
	}
	return dir
}

// command prepares a harness to run in a network namespace of its own, where
// not even the loopback is up, and with nothing of the user's environment.
func command(t *testing.T, dir, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "unshare", append([]string{"--map-root-user", "--net", filepath.Join(programs(t), program)}, args...)...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "CODEX_HOME=" + t.TempDir(), "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
	return cmd
}

// An entry is one skill in a harness's listing.
type entry struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Aliases     []string `json:"aliases"` // Claude Code: the folder, if the name differs
	Path        string   `json:"path"`    // Codex
}

// claudeLists returns the skills that Claude Code offers in a project, by the name of their folder.
func claudeLists(t *testing.T, project string, args ...string) map[string]entry {
	args = append(args, "--print", "--verbose", "--strict-mcp-config", "--input-format=stream-json", "--output-format=stream-json")
	cmd := command(t, project, "claude", args...)
	cmd.Stdin = strings.NewReader(`{"type": "control_request", "request_id": "1", "request": {"subtype": "initialize"}}` + "\n")
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	testenv.Check(t, err)
	listed := map[string]entry{}
	for line := range strings.Lines(string(out)) {
		var message struct {
			Response struct {
				Response struct {
					Commands []entry `json:"commands"`
				} `json:"response"`
			} `json:"response"`
		}
		testenv.Check(t, json.Unmarshal([]byte(line), &message, jsontext.AllowInvalidUTF8(true)))
		for _, e := range message.Response.Response.Commands {
			e.Description = strings.TrimSuffix(e.Description, " (project)")
			for _, name := range slices.Concat([]string{e.Name}, e.Aliases) {
				listed[name[strings.LastIndex(name, ":")+1:]] = e
			}
		}
	}
	return listed
}

// A codex is a running `codex app-server`.
type codex struct {
	t   *testing.T
	in  io.Writer
	out *jsontext.Decoder
	id  int
}

type params = map[string]any

func startCodex(t *testing.T, project string) *codex {
	cmd := command(t, project, "codex", "app-server")
	in, err := cmd.StdinPipe()
	testenv.Check(t, err)
	out, err := cmd.StdoutPipe()
	testenv.Check(t, err)
	testenv.Check(t, cmd.Start())
	t.Cleanup(func() {
		_ = in.Close() // which ends the server
		_ = cmd.Wait()
	})
	c := &codex{t: t, in: in, out: jsontext.NewDecoder(out)}
	c.call("initialize", params{"clientInfo": params{"name": "evolve-oracles", "version": "1"}}, nil)
	return c
}

// call makes one request, and reads its result unless the server refuses it.
func (c *codex) call(method string, p params, result any) {
	c.id++
	request, err := json.Marshal(params{"id": c.id, "method": method, "params": p})
	testenv.Check(c.t, err)
	_, err = c.in.Write(append(request, '\n'))
	testenv.Check(c.t, err)
	for {
		var reply struct {
			ID     int            `json:"id"`
			Result jsontext.Value `json:"result"`
		}
		testenv.Check(c.t, json.UnmarshalDecode(c.out, &reply))
		if reply.ID != c.id {
			continue
		}
		if result != nil && reply.Result != nil {
			testenv.Check(c.t, json.Unmarshal(reply.Result, result))
		}
		return
	}
}

// lists returns the skills that Codex offers in a project, by the name of their folder.
func (c *codex) lists(project string) map[string]entry {
	var result struct {
		Data []struct {
			Skills []entry `json:"skills"`
		} `json:"data"`
	}
	c.call("skills/list", params{"cwds": []string{project}, "forceReload": true}, &result)
	listed := map[string]entry{}
	for _, folder := range result.Data {
		for _, e := range folder.Skills {
			listed[filepath.Base(filepath.Dir(e.Path))] = e
		}
	}
	return listed
}
