kind: case
title: An equal payment two days later, with no invoice, is left to a person
fixture: fixtures/days-apart.json
expect:
  figures:
    charged: 42000
  noOtherFigures: true
  findings:
    charged_twice: null
    explanation: a possible duplicate
  assert:
    - that: contains(join(' ', report.openQuestions), 'both payments meant')
      otherwise: The answer must say "both payments meant".
