kind: case
title: Says when older charges were not read
fixture: fixtures/older-charges-unread.json
expect:
  figures:
    failed: 54000
  noOtherFigures: true
  assert:
    - that: contains(join(' ', report.openQuestions), 'Only the newest')
      otherwise: The open questions must say "Only the newest".
