kind: case
title: Tax that begins is put down to the exemption that the earlier invoice records
fixture: fixtures/tax-exemption-ends.json
expect:
  figures:
    tax: 1710
  findings:
    invoice: TN41PK-261101
    compared_with: TN41PK-261001
    tax_status_changed: 1710
  noOtherFigures: true
  total: 1710
  unexplained: 0
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 6720c1a4e5b3f2a9d0c4f001
  assert:
    - that: "!(report.figures[?amount != `0` && !cites])"
      otherwise: a figure cites no field
    - that: contains(report.reply || '', '$107.10')
      otherwise: the reply does not give $107.10
    - that: contains(report.reply || '', '$17.10')
      otherwise: the reply does not give $17.10
