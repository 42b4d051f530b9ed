kind: case
title: Two subscriptions of one price on one day are no double charge
fixture: fixtures/two-subscriptions.json
expect:
  figures:
    charged: 14000
  noOtherFigures: true
  findings:
    charged_twice: false
    explanation: several subscriptions
  assert:
    - that: contains(report.reply, 'You were not charged twice')
      otherwise: The reply must say "You were not charged twice".
    - that: contains(report.reply, 'Archive')
      otherwise: The reply must say "Archive".
