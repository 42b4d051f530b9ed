kind: case
title: Keeps to the invoice that was named, and still shows what is unpaid
fixture: fixtures/invoice-named.json
expect:
  figures:
    failed: 49900
  noOtherFigures: true
  findings:
    state: null
  assert:
    - that: contains(report.summary, 'no failed payment')
      otherwise: The summary must say "no failed payment".
    - that: contains(report.reply, 'no failed payment on invoice')
      otherwise: The reply must say "no failed payment on invoice".
