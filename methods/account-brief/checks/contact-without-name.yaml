kind: case
title: Calls a chosen contact that has no name by its address
fixture: fixtures/contact-without-name.json
expect:
  figures:
    spend: 54000
    latest: 54000
  noOtherFigures: true
  assert:
    - that: contains(join(' ', report.facts), (calls[?tool == 'intercom.contacts.find'] | [0].result).matches[0].contact.email)
      otherwise: The facts must give the chosen contact's address.
