kind: invariant
title: The reply for the customer holds nothing that is only for the team
expect:
  assert:
    - that: "!contains(report.reply || '', 'dashboard.stripe.com') && !contains(report.reply || '', '.intercom.com/a/')"
      otherwise: the reply links to a page that only the team can open
    - that: "!contains(report.reply || '', 'cus_') && !contains(report.reply || '', ' ch_')"
      otherwise: the reply gives one of Stripe's ids
