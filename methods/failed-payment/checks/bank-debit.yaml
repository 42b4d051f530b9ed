kind: case
title: Reads the failure code of a bank debit that an invoice names by its charge
fixture: fixtures/bank-debit.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'failed on 2 Nov 2026')
      otherwise: The summary must say "failed on 2 Nov 2026".
    - that: contains(report.summary, 'code is account_closed')
      otherwise: The summary must say "code is account_closed".
    - that: contains(join(' ', report.facts), 'is past due')
      otherwise: The facts must say "is past due".
