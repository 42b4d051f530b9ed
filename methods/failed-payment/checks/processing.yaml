kind: case
title: Does not call a payment failed while a new attempt is processing
fixture: fixtures/processing.json
expect:
  figures:
    awaiting: 54000
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'started on 4 Nov 2026 is still processing')
      otherwise: The summary must say "started on 4 Nov 2026 is still processing".
