format: 1
checks:
  test: {run: test -s notice.txt, paths: ["*.txt"], timeout_seconds: 30}
approvals: [spec_lock]
