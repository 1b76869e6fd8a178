- id: didp-validate
  name: didp validate
  description: Hold every claim of each didp project in the repository against its proof.
  entry: scripts/pre-commit
  language: script
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
  always_run: true
  pass_filenames: false
