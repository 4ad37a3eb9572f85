name: evolve
description: Check every skill that a pull request changes, and test that it is no worse than before.
branding: {icon: check-circle, color: green}

inputs:
  args:
    description: More flags for `evolve-lab try`, such as `--max-cost 5 --model NAME`. Quotes group words, and nothing is expanded.
    default: ""
  ledger-branch:
    description: The branch that keeps the ledgers. It is made if there is none.
    default: evolve-ledger
  signing-key:
    description: A key from `evolve key --new`, kept as a secret. With it, each push carries a signed checkpoint.
    default: ""
  comment:
    description: Whether to keep a comment on the pull request up to date.
    default: "true"
  install:
    description: Whether to build the programs, from the version of this action. With false, they must be on the PATH.
    default: "true"
  working-directory:
    description: The folder of the checkout.
    default: "."

# Inputs reach the shell as variables, never as part of a script.
runs:
  using: composite
  steps:
    - if: inputs.install == 'true'
      uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build evolve
      if: inputs.install == 'true'
      shell: bash
      run: |
        go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/evolve-bin/" ./cmd/evolve ./cmd/evolve-lab
        echo "$RUNNER_TEMP/evolve-bin" >>"$GITHUB_PATH"

    - name: Restore the runs that an earlier attempt paid for
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/evolve-runs
        key: evolve-${{ github.run_id }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.run_attempt }}
        restore-keys: evolve-${{ github.run_id }}-${{ github.job }}-${{ strategy.job-index }}-

    - name: Try the changed skills
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        LEDGER_BRANCH: ${{ inputs.ledger-branch }}
        EVOLVE_SIGNING_KEY: ${{ inputs.signing-key }}
        EVOLVE_CACHE_DIR: ${{ runner.temp }}/evolve-runs
      run: |
        rm -f "$RUNNER_TEMP/evolve.md"
        words=()
        if [[ $ARGS == *[![:space:]]* ]]; then
          xargs printf '%s\0' <<<"$ARGS" >"$RUNNER_TEMP/evolve-args"
          while IFS= read -r -d '' word; do words+=("$word"); done <"$RUNNER_TEMP/evolve-args"
        fi
        # With exec, a cancellation reaches the program, which then pushes what it has.
        exec evolve-lab try --changed --goal no-worse --fail-on worse --yes \
          --ledger-branch="$LEDGER_BRANCH" --summary="$RUNNER_TEMP/evolve.md" "${words[@]}"

    # It comes second because try has fetched the base.
    - name: Check them, with annotations
      if: ${{ !cancelled() }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: evolve-lab check --format github ${GITHUB_BASE_REF:+"--changed=origin/$GITHUB_BASE_REF"}

    - name: Write the job summary
      if: ${{ !cancelled() }}
      shell: bash
      run: |
        [[ -s $RUNNER_TEMP/evolve.md ]] || echo '## ✗ INCOMPLETE: no skill was tested, and the log says why' >"$RUNNER_TEMP/evolve.md"
        cat "$RUNNER_TEMP/evolve.md" >>"$GITHUB_STEP_SUMMARY"

    - name: Keep one comment up to date
      if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request }}
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        PULL: ${{ github.event.pull_request.number }}
        MARK: <!-- evolve gate ${{ github.job }} ${{ strategy.job-index }} -->
      run: |
        issues="repos/$GITHUB_REPOSITORY/issues" body="$RUNNER_TEMP/evolve-comment.md"
        { echo "$MARK"; cat "$RUNNER_TEMP/evolve.md"; } >"$body"
        comment() {
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))) | .id'
          ids=$(gh api --paginate "$issues/$PULL/comments" --jq "$ours") || return
          if [[ $ids ]]; then
            gh api --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field "body=@$body"
          elif ! grep -q '^## [^ ]* UNCHANGED' "$body"; then
            gh api --silent --method POST "$issues/$PULL/comments" --field "body=@$body"
          fi
        }
        comment || echo '::notice::This job may not comment, as on a fork. The outcome is in the job summary.'

    - name: Keep the runs for another attempt
      if: ${{ failure() || cancelled() }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/evolve-runs
        key: evolve-${{ github.run_id }}-${{ github.job }}-${{ strategy.job-index }}-${{ github.run_attempt }}
