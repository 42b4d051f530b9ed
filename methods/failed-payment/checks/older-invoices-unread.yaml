kind: case
title: Says when older invoices were not read
fixture: fixtures/older-invoices-unread.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  assert:
    - that: contains(join(' ', report.openQuestions), 'Only the newest')
      otherwise: The open questions must say "Only the newest".
