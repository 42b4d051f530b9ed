kind: case
title: Says which of a company's contacts it chose
fixture: fixtures/many-contacts.json
expect:
  figures:
    spend: 54000
    latest: 54000
  noOtherFigures: true
  assert:
    - that: contains(join(' ', report.facts), 'Of 2 contacts')
      otherwise: The facts must say "Of 2 contacts".
    - that: contains(join(' ', report.facts), 'the only one with an open conversation')
      otherwise: The facts must say "the only one with an open conversation".
    - that: contains(join(' ', report.openQuestions), 'colleagues')
      otherwise: The open questions must say "colleagues".
    - that: contains(join(' ', report.facts), (calls[?tool == 'customers.find'] | [0].result).matches[0].contact.name)
      otherwise: The facts must name the chosen contact.
