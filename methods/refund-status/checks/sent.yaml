kind: case
title: A refund that was sent has its date, and the reference for the bank
fixture: fixtures/sent.json
expect:
  figures:
    sent: 7000
  noOtherFigures: true
  findings:
    state: sent
    date: "2026-10-28"
    payment: ch_Lm48tRvPay01
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 66f1d2c3b4a5968778695c01
  assert:
    - that: contains(report.reply, 'was sent on 28 Oct 2026')
      otherwise: The reply must say "was sent on 28 Oct 2026".
    - that: contains(report.reply, 'can trace it')
      otherwise: The reply must say "can trace it".
