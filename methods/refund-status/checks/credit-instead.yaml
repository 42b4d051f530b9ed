kind: case
title: With no refund, it points to the account's credit
fixture: fixtures/credit-instead.json
expect:
  figures: {}
  noOtherFigures: true
  findings:
    state: null
  assert:
    - that: contains(report.summary, 'shows no refund')
      otherwise: The summary must say "shows no refund".
    - that: contains(report.reply, 'account credit')
      otherwise: The reply must say "account credit".
