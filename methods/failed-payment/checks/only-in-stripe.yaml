kind: case
title: Answers for a customer who is only in Stripe, and writes no note
fixture: fixtures/only-in-stripe.json
expect:
  figures:
    failed: 49900
  noOtherFigures: true
  findings:
    state: failed
    invoice: VAN-0002
    next_attempt: 2026-11-06
  writes: []
  assert:
    - that: contains(report.summary, 'insufficient funds')
      otherwise: The summary must say "insufficient funds".
    - that: contains(report.summary, 'tries again on 6 Nov 2026')
      otherwise: The summary must say "tries again on 6 Nov 2026".
    - that: contains(report.reply, 'insufficient funds')
      otherwise: The reply must say "insufficient funds".
    - that: contains(report.reply, 'scheduled for 6 Nov 2026')
      otherwise: The reply must say "scheduled for 6 Nov 2026".
    - that: contains(join(' ', report.figures[].arithmetic[].text), '$499.00 due − $0.00 paid = $499.00')
      otherwise: The arithmetic must say "$499.00 due − $0.00 paid = $499.00".
