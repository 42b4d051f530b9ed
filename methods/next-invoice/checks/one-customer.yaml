kind: invariant
title: The report, its sources and its note are about one confirmed customer
script: one-customer.js
