kind: case
title: A failed attempt took no money
fixture: fixtures/failed-then-paid.json
expect:
  figures:
    charged: 21000
  noOtherFigures: true
  findings:
    charged_twice: false
    explanation: a failed attempt
