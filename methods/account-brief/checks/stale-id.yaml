kind: case
title: Says when the customer was matched by name, since the id is stale
fixture: fixtures/stale-id.json
expect:
  figures:
    spend: 54000
    latest: 54000
  noOtherFigures: true
  assert:
    - that: contains(join(' ', report.facts), 'matched by name or address')
      otherwise: The facts must say "matched by name or address".
