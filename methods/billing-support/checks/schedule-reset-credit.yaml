kind: case
title: A credit for unused time is no charge, and a period that begins a day early moves no billing day
fixture: fixtures/schedule-reset-credit.json
expect:
  figures:
    proration: -290
  findings:
    invoice: TN41PK-261031
    compared_with: TN41PK-261001
    unused_time: -290
    billing_day_moved: null
  noOtherFigures: true
  total: -290
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: contains(report.reply || '', '$87.10')
      otherwise: the reply does not give $87.10
    - that: contains(report.reply || '', '$2.90')
      otherwise: the reply does not give $2.90
    - that: report.figures[].arithmetic[] | [?ends_with(text, '−$90.00 × 1 of 31 days = −$2.90')]
      otherwise: the arithmetic lacks −$90.00 × 1 of 31 days = −$2.90
