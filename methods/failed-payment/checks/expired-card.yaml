kind: case
title: Says that the card has expired, and doubts that where its date has not passed
fixture: fixtures/expired-card.json
expect:
  figures:
    failed: 32000
  noOtherFigures: true
  findings:
    state: failed
    failed_on: 2026-11-02
    next_attempt: 2026-11-09
  assert:
    - that: contains(report.summary, 'Your card has expired.')
      otherwise: The summary must say "Your card has expired.".
    - that: contains(report.reply, 'the card has expired')
      otherwise: The reply must say "the card has expired".
    - that: contains(report.reply, 'a current card')
      otherwise: The reply must say "a current card".
    - that: contains(join(' ', report.openQuestions), 'Was the card replaced?')
      otherwise: The open questions must say "Was the card replaced?".
