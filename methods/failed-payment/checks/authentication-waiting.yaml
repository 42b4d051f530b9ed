kind: case
title: Says that a payment waits for 3-D Secure
fixture: fixtures/authentication-waiting.json
expect:
  figures:
    failed: 9000
  noOtherFigures: true
  findings:
    state: waiting for authentication
    invoice: WREN-0002
    next_attempt: 2026-11-08
  assert:
    - that: contains(report.summary, '3-D Secure')
      otherwise: The summary must say "3-D Secure".
    - that: contains(report.summary, 'authenticate on the invoice\'s page')
      otherwise: The summary must say "authenticate on the invoice's page".
    - that: contains(report.reply, 'your bank needs you to confirm it')
      otherwise: The reply must say "your bank needs you to confirm it".
    - that: contains(report.reply, '$90.00')
      otherwise: The reply must say "$90.00".
    - that: contains(join(' ', report.figures[].arithmetic[].text), '$90.00 due − $0.00 paid = $90.00')
      otherwise: The arithmetic must say "$90.00 due − $0.00 paid = $90.00".
    - that: "!contains(report.summary, 'failed on')"
      otherwise: The summary must not say "failed on".
    - that: "!contains(join(' ', report.openQuestions), 'Why did')"
      otherwise: The cause must not be left open.
