kind: case
title: Tells the customer not to pay again while a payment is processing
fixture: fixtures/processing-without-charge.json
expect:
  figures:
    awaiting: 9000
  noOtherFigures: true
  findings:
    state: processing
    next_attempt: null
  assert:
    - that: contains(report.summary, 'not a failed payment')
      otherwise: The summary must say "not a failed payment".
    - that: contains(report.summary, 'still processing')
      otherwise: The summary must say "still processing".
    - that: contains(report.reply, 'do not pay it again')
      otherwise: The reply must say "do not pay it again".
