kind: case
title: Keeps what is overdue apart from what is not yet due, with the links to pay
fixture: fixtures/overdue-and-due.json
expect:
  figures:
    overdue: 15000
    due: 21000
  noOtherFigures: true
  findings:
    paid: false
    invoice: LM48TR-0001
    overdue_since: "2026-10-20"
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 66f1d2c3b4a5968778695c01
  assert:
    - that: contains(report.reply, 'is due on 19 Nov 2026')
      otherwise: The reply must say "is due on 19 Nov 2026".
    - that: contains(report.reply, 'https://invoice.stripe.com/')
      otherwise: The reply must say "https://invoice.stripe.com/".
    - that: contains(join(' ', report.facts), 'has been paid')
      otherwise: The answer must say "has been paid".
