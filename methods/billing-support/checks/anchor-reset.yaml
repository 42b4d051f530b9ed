kind: case
title: A second invoice in one month is put down to the billing day that moved
fixture: fixtures/anchor-reset.json
expect:
  figures:
    proration: -6097
  findings:
    invoice: TN41PK-261020
    compared_with: TN41PK-261010
    billing_day_moved: 2026-10-20
    unused_time: -6097
  noOtherFigures: true
  total: -6097
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: contains(report.reply || '', '$90.00')
      otherwise: the reply does not give $90.00
    - that: contains(report.reply || '', '$60.97')
      otherwise: the reply does not give $60.97
    - that: report.figures[].arithmetic[] | [?ends_with(text, '−$90.00 × 21 of 31 days = −$60.97')]
      otherwise: the arithmetic lacks −$90.00 × 21 of 31 days = −$60.97
