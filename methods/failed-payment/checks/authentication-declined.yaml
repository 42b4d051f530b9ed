kind: case
title: After a decline for want of authentication, asks for that and not for a new card
fixture: fixtures/authentication-declined.json
expect:
  figures:
    failed: 9000
  noOtherFigures: true
  findings:
    state: waiting for authentication
    failed_on: 2026-11-01
  assert:
    - that: contains(report.summary, 'authenticate on the invoice\'s page')
      otherwise: The summary must say "authenticate on the invoice's page".
    - that: contains(report.reply, 'do not need a new card')
      otherwise: The reply must say "do not need a new card".
    - that: contains(report.reply, 'https://invoice.stripe.example/')
      otherwise: The reply must say "https://invoice.stripe.example/".
    - that: contains(join(' ', report.figures[].arithmetic[].text), '$90.00 due − $0.00 paid = $90.00')
      otherwise: The arithmetic must say "$90.00 due − $0.00 paid = $90.00".
    - that: "!contains(report.summary, 'new payment method')"
      otherwise: The summary must not say "new payment method".
