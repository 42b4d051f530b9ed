kind: case
title: Lists the other customers who reported it, and not the one who asks
fixture: fixtures/reported-by-another.json
expect:
  findings:
    reported_by_others: true
    reporters: 1
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 66f1d2c3b4a5968778695c01
  assert:
    - that: contains(join(' ', report.facts), '29 Oct 2026')
      otherwise: The answer must say "29 Oct 2026".
    - that: contains(report.reply, 'other report')
      otherwise: The reply must say "other report".
