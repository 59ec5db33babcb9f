name: Ultragit check
description: Finds the recorded assumptions that a pull request may break, and annotates the changed lines
inputs:
  base:
    description: The branch or commit to compare with. By default it is the pull request's base, or what a push started from.
    default: ""
  fail-on-findings:
    description: Whether a finding fails the job, true or false. A check that could not look always fails it.
    default: "true"
  sarif-file:
    description: Where to write a SARIF log as well, for code scanning.
    default: ""
  working-directory:
    description: The folder of the checkout.
    default: "."
outputs:
  findings:
    description: Whether there are findings, true or false.
    value: ${{ steps.check.outputs.findings }}
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: key=$(sh "$GITHUB_ACTION_PATH/scripts/ci/source-key.sh") && echo "key=$key" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/ultragit
        key: ultragit-${{ steps.source.outputs.key }}
    - shell: bash
      run: sh "$GITHUB_ACTION_PATH/scripts/ci/install.sh" "$RUNNER_TEMP/ultragit" && echo "$RUNNER_TEMP/ultragit/bin" >>"$GITHUB_PATH"
    # Saved here, since a job that fails on a finding would save nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/ultragit
        key: ultragit-${{ steps.source.outputs.key }}
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base || github.base_ref || github.event.merge_group.base_sha }}
        BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: sh "$GITHUB_ACTION_PATH/scripts/ci/github.sh"
