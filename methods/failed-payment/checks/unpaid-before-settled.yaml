kind: case
title: Leads with the newest unpaid failure, and lists every other open invoice
fixture: fixtures/unpaid-before-settled.json
expect:
  figures:
    failed: 102000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'the invoice of 1 Oct 2026 failed on 3 Nov 2026')
      otherwise: The summary must say "the invoice of 1 Oct 2026 failed on 3 Nov 2026".
    - that: "contains(report.summary, 'Other payments to know of: 1')"
      otherwise: 'The summary must say "Other payments to know of: 1".'
    - that: contains(join(' ', report.facts), 'the invoice of 1 Nov 2026 failed on 2 Nov 2026')
      otherwise: The facts must say "the invoice of 1 Nov 2026 failed on 2 Nov 2026".
