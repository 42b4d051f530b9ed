kind: case
title: Lists what is overdue, and not what is due later or may be under way
fixture: fixtures/overdue.json
expect:
  figures:
    overdue: 21000
  noOtherFigures: true
  findings:
    customers: 1
  calls:
    forbidden:
      - stripe.charges.search
  assert:
    - that: contains(join(' ', report.openQuestions), 'under way')
      otherwise: The answer must say "under way".
