kind: case
title: With no problem in the request, searches for what the customer wrote in about
fixture: fixtures/their-own-words.json
expect:
  findings:
    reported_by_others: null
  assert:
    - that: contains(report.summary, 'I found nobody besides')
      otherwise: The summary must say "I found nobody besides".
    - that: contains(join(' ', report.openQuestions), 'other words')
      otherwise: The answer must say "other words".
