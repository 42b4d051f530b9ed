kind: case
title: Two payments for one invoice are a duplicate, and the extra one is linked first
fixture: fixtures/duplicate.json
expect:
  figures:
    charged: 42000
    duplicate: 21000
  noOtherFigures: true
  findings:
    charged_twice: true
    explanation: a duplicate
    payment: ch_Lm48tRvPay02
    invoice: LM48TR-0001
  writes:
    - tool: intercom.contacts.addNote
      args:
        contactId: 66f1d2c3b4a5968778695c01
  assert:
    - that: contains(report.summary, '10 minutes apart')
      otherwise: The summary must say "10 minutes apart".
    - that: contains(report.reply, 'has not been refunded')
      otherwise: The reply must say "has not been refunded".
    - that: report.sources[0].id == (report.findings[?key == 'payment'] | [0].value)
      otherwise: The extra payment must be the first source.
