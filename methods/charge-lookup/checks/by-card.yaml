kind: case
title: Finds the customer by the card and the amount
fixture: fixtures/by-card.json
expect:
  figures:
    charged: 21000
  noOtherFigures: true
  findings:
    invoice: LM48TR-0001
    charged_twice: false
  assert:
    - that: contains(report.reply, 'Editor seat')
      otherwise: The reply must say "Editor seat".
    - that: contains(join(' ', report.facts), 'FRAMEWORKS APP')
      otherwise: The answer must say "FRAMEWORKS APP".
