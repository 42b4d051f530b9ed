kind: case
title: With nothing open, gives the latest invoice that counts, and its PDF
fixture: fixtures/all-paid.json
expect:
  figures:
    settled: 21000
  noOtherFigures: true
  findings:
    paid: true
    invoice: LM48TR-0001
    overdue_since: null
  assert:
    - that: contains(report.reply, 'https://pay.stripe.com/')
      otherwise: The reply must say "https://pay.stripe.com/".
    - that: "!contains(report.reply, 'https://invoice.stripe.com/')"
      otherwise: The reply must not say "https://invoice.stripe.com/".
