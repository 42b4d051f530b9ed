kind: case
title: Leads with the month that was asked about
fixture: fixtures/month-asked.json
expect:
  figures:
    recovered: 55000
    failed: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'the invoice of 1 Oct 2026 failed')
      otherwise: The summary must say "the invoice of 1 Oct 2026 failed".
