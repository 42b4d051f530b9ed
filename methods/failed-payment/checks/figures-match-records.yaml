kind: invariant
title: Each figure is what Stripe's records hold
script: figures-match-records.js
