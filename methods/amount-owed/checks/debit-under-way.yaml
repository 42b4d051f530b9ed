kind: case
title: An attempt with no retry may still be under way, so it is not called overdue
fixture: fixtures/debit-under-way.json
expect:
  figures:
    unpaid: 21000
  noOtherFigures: true
  findings:
    paid: false
    overdue_since: null
  assert:
    - that: contains(join(' ', report.openQuestions), 'under way')
      otherwise: The answer must say "under way".
