name: didp prove
description: Find out whether a pull request's tests notice when its code is broken.
branding:
  icon: check-circle
  color: green

inputs:
  check:
    description: The commands that run the tests, one on a line. By default, those of .didp/config.yaml.
    default: ""
  prepare:
    description: A build or an install that each version of the code needs before its checks.
    default: ""
  base:
    description: The branch to compare with. By default, the pull request's.
    default: ""
  allow:
    description: What does not fail the job; "untested", "changed-tests" or both, with a comma between.
    default: ""
  services:
    description: Set it to true if the tests need a service that they do not start.
    default: "false"
  working-directory:
    description: Where the commands run.
    default: "."

runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        DIDP_CHECKS: ${{ inputs.check }}
        DIDP_PREPARE: ${{ inputs.prepare }}
        DIDP_BASE: ${{ inputs.base }}
        DIDP_ALLOW: ${{ inputs.allow }}
        DIDP_SERVICES: ${{ inputs.services }}
      run: |
        tools=$(mktemp -d "$RUNNER_TEMP/didp.XXXXXX")
        python3 -m venv "$tools"
        "$tools/bin/python" -m pip install --quiet --no-compile "$GITHUB_ACTION_PATH"
        options=(--allow="$DIDP_ALLOW")
        while IFS= read -r line; do
          if [ -n "${line// /}" ]; then options+=(--check="$line"); fi
        done <<<"$DIDP_CHECKS"
        if [ -n "$DIDP_PREPARE" ]; then options+=(--prepare="$DIDP_PREPARE"); fi
        if [ -n "$DIDP_BASE" ]; then options+=(--base="$DIDP_BASE"); fi
        if [ "$DIDP_SERVICES" = true ]; then options+=(--services); fi
        "$tools/bin/didp" prove "${options[@]}"
