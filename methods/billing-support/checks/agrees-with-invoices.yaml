kind: invariant
title: The figures agree with the invoices
script: agrees-with-invoices.js
