kind: case
title: A failed authentication makes no charge, and is not taken for a missing payment method
fixture: fixtures/authentication-abandoned.json
expect:
  figures:
    failed: 9000
  noOtherFigures: true
  findings:
    state: waiting for authentication
  assert:
    - that: "!contains(report.summary, 'no payment method')"
      otherwise: The summary must not say "no payment method".
