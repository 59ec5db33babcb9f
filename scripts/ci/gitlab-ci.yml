# A GitLab job that finds the recorded assumptions that a merge request may break.
# Include this file, and set ULTRAGIT_SOURCE to the git URL of Ultragit's source. ULTRAGIT_REF names
# a tag, branch or commit of it, and is its default branch if unset. See docs/check.md.
ultragit-check:
  image: rust:1
  needs: []
  inherit:
    default: false
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # GitLab compares a merge request's report with that of its target branch.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      allow_failure: true
  cache:
    key: ultragit
    paths: [.ultragit-ci]
    when: always
  script:
    - ultragit_source=$(mktemp -d)
    - git init --quiet "$ultragit_source"
    - git -C "$ultragit_source" fetch --quiet --depth=1 -- "${ULTRAGIT_SOURCE:?set it to the git URL of Ultragit}" "${ULTRAGIT_REF:-HEAD}"
    - git -C "$ultragit_source" checkout --quiet FETCH_HEAD
    - sh "$ultragit_source/scripts/ci/install.sh" .ultragit-ci
    - export PATH="$PWD/.ultragit-ci/bin:$PATH"
    - sh "$ultragit_source/scripts/ci/gitlab.sh"
  artifacts:
    when: always
    expose_as: Assumptions
    paths: [ultragit-summary.md]
    reports:
      codequality: ultragit-code-quality.json
