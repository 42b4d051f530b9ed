kind: case
title: A failed refund is found though its payment shows nothing refunded, and nothing is promised
fixture: fixtures/failed.json
expect:
  figures:
    failed: 7000
  noOtherFigures: true
  findings:
    state: failed
  assert:
    - that: contains(report.summary, 'the bank declined it')
      otherwise: The summary must say "the bank declined it".
    - that: contains(report.reply, 'did not go through')
      otherwise: The reply must say "did not go through".
    - that: "!contains(report.reply, ' will ')"
      otherwise: The reply must not say " will ".
    - that: contains(join(' ', report.openQuestions), 'does not try')
      otherwise: The answer must say "does not try".
