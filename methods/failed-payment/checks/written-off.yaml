kind: case
title: Says that an invoice was written off
fixture: fixtures/written-off.json
expect:
  figures:
    writtenOff: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'written off')
      otherwise: The summary must say "written off".
