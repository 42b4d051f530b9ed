kind: invariant
title: The causes and the words for them agree with the invoices
script: words-match-records.js
