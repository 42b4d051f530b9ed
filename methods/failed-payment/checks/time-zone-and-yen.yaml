kind: case
title: Gives days in the asker's time zone, and yen without decimals
fixture: fixtures/time-zone-and-yen.json
expect:
  figures:
    failed: 66000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'failed on 1 Nov 2026')
      otherwise: The summary must say "failed on 1 Nov 2026".
    - that: contains(report.summary, 'tries again on 8 Nov 2026')
      otherwise: The summary must say "tries again on 8 Nov 2026".
