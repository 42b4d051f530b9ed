kind: case
title: Does not guess at the cause when the key may not read payment intents
fixture: fixtures/intents-unreadable.json
expect:
  figures:
    failed: 9000
  noOtherFigures: true
  findings:
    state: failed
  assert:
    - that: contains(join(' ', report.openQuestions), 'Read on Payment Intents')
      otherwise: The open questions must say "Read on Payment Intents".
    - that: "!contains(report.summary, '3-D Secure')"
      otherwise: The summary must not say "3-D Secure".
