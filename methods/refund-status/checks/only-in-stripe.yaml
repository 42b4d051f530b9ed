kind: case
title: Answers for a customer who has no contact, and plans no note
fixture: fixtures/only-in-stripe.json
expect:
  findings:
    state: waiting for the customer
  writes: []
  assert:
    - that: contains(report.reply, 'Hello,')
      otherwise: The reply must say "Hello,".
