kind: case
title: Says how much of an invoice is paid
fixture: fixtures/part-paid.json
expect:
  figures:
    awaiting: 3000
  noOtherFigures: true
  findings:
    state: part paid
    paid_so_far: 6000
  assert:
    - that: contains(report.summary, '$60.00 of $90.00 is paid')
      otherwise: The summary must say "$60.00 of $90.00 is paid".
    - that: contains(report.summary, '1 Dec 2026')
      otherwise: The summary must say "1 Dec 2026".
    - that: contains(report.reply, 'received $60.00 of the $90.00')
      otherwise: The reply must say "received $60.00 of the $90.00".
    - that: contains(report.reply, '$30.00 is left')
      otherwise: The reply must say "$30.00 is left".
    - that: contains(join(' ', report.figures[].arithmetic[].text), '$90.00 due − $60.00 paid = $30.00')
      otherwise: The arithmetic must say "$90.00 due − $60.00 paid = $30.00".
    - that: "!contains(report.summary, 'has not been made')"
      otherwise: The summary must not say "has not been made".
