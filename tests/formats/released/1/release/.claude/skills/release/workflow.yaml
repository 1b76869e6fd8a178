# yaml-language-server: $schema=../../../.didp/schemas/workflow.json
# Each checkpoint's instructions are in steps/<id>.md. After an edit, run `didp workflow check`.
format: 1
name: release
first: [work, verify, complete]
ask_start: What is this round about?

checkpoints:
  work:
    title: Work
    next: Do the work
    criteria: [something has changed]
    proofs:
      - changed: "**"
      # - exists: CHANGELOG.md
      # - section: ["{dir}/notes.md", Summary]
  verify:
    title: Verify
    next: Pass the project's checks
    criteria: [the project's checks pass]
    proofs:
      - checks
      # - command: make dist
      # - approved
  complete:
    title: Complete
    next: Commit the work
