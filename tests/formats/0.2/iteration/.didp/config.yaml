format: 1
checks:
  notice: test -s notice.txt
approvals: [spec_lock]
strict: true
tests: [expected/**]
