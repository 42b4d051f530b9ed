kind: case
title: Does not put down to a pause an invoice that was written off days after it was made
fixture: fixtures/written-off-before-pause.json
expect:
  figures:
    writtenOff: 3000
  noOtherFigures: true
  findings:
    state: written off
  assert:
    - that: contains(report.summary, 'written off')
      otherwise: The summary must say "written off".
