kind: case
title: Lists the five newest conversations, in the asker's time zone
fixture: fixtures/many-conversations.json
expect:
  figures: {}
  noOtherFigures: true
  assert:
    - that: contains(report.summary, '2 of the contact\'s newest 6 conversations')
      otherwise: The summary must say "2 of the contact's newest 6 conversations".
    - that: contains(join(' ', report.facts), '3 Nov 2026 (snoozed)')
      otherwise: The facts must say "3 Nov 2026 (snoozed)".
    - that: contains(join(' ', report.facts), '17 Aug 2026 (closed)')
      otherwise: The facts must say "17 Aug 2026 (closed)".
    - that: "!contains(join(' ', report.facts), '22 Jul')"
      otherwise: The facts must not say "22 Jul".
