kind: case
title: Gives the amount and the date, and what makes the difference
fixture: fixtures/coupon-ends.json
expect:
  figures:
    next: 28000
  noOtherFigures: true
  findings:
    date: "2026-12-01"
    direction: higher
    change: 9000
    subscription: sub_Lm48tRvLark01
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 66f1d2c3b4a5968778695c01
  assert:
    - that: contains(join(' ', report.facts), 'Editor seat, from 6 to 8')
      otherwise: The answer must say "Editor seat, from 6 to 8".
    - that: contains(join(' ', report.facts), 'Discounts')
      otherwise: The answer must say "Discounts".
    - that: contains(report.reply, 'an estimate')
      otherwise: The reply must say "an estimate".
