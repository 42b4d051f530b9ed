kind: invariant
title: The reply for the customer holds nothing internal
script: reply-is-for-the-customer.js
