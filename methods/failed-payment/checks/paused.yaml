kind: case
title: Does not call a paused collection a failure or a write-off
fixture: fixtures/paused.json
expect:
  figures:
    paused: 3000
  noOtherFigures: true
  findings:
    state: paused
    resumes: 2027-01-01
  assert:
    - that: contains(report.summary, 'not a failed payment')
      otherwise: The summary must say "not a failed payment".
    - that: contains(report.summary, 'paused until 1 Jan 2027')
      otherwise: The summary must say "paused until 1 Jan 2027".
    - that: contains(report.reply, 'No payment failed')
      otherwise: The reply must say "No payment failed".
    - that: contains(report.reply, 'start again on 1 Jan 2027')
      otherwise: The reply must say "start again on 1 Jan 2027".
    - that: contains(join(' ', report.figures[].arithmetic[].text), '$30.00 invoiced')
      otherwise: The arithmetic must say "$30.00 invoiced".
    - that: "!contains(report.summary, 'written off')"
      otherwise: The summary must not say "written off".
