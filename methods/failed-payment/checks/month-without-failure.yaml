kind: case
title: Says that nothing failed in the month, and still shows what is unpaid
fixture: fixtures/month-without-failure.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'no failed payment')
      otherwise: The summary must say "no failed payment".
    - that: contains(report.summary, 'in August 2026')
      otherwise: The summary must say "in August 2026".
    - that: contains(join(' ', report.facts), 'failed on 2 Nov 2026')
      otherwise: The facts must say "failed on 2 Nov 2026".
