kind: case
title: Shows what is still owed, but not what was written off
fixture: fixtures/outstanding.json
expect:
  figures:
    spend: 20000
    latest: 54000
    outstanding: 34000
    debt: 30
  noOtherFigures: true
  assert:
    - that: contains(report.summary, 'is outstanding')
      otherwise: The summary must say "is outstanding".
    - that: contains(join(' ', report.facts), 'It is past due.')
      otherwise: The facts must say "It is past due.".
    - that: contains(join('; ', report.figures[].label), '1 Nov 2026, open; 1 invoice')
      otherwise: The figures' labels must say "1 Nov 2026, open; 1 invoice".
    - that: "!contains(join(' ', report.facts), 'renews')"
      otherwise: The facts must not say "renews".
