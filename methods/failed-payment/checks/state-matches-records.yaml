kind: invariant
title: The payment's state is one that Stripe's records show
script: state-matches-records.js
