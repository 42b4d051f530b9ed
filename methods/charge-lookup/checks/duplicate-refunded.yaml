kind: case
title: A duplicate that has gone back is not owed again
fixture: fixtures/duplicate-refunded.json
expect:
  figures:
    charged: 42000
  noOtherFigures: true
  findings:
    charged_twice: true
    explanation: a refunded duplicate
  assert:
    - that: contains(report.summary, 'has been refunded')
      otherwise: The summary must say "has been refunded".
