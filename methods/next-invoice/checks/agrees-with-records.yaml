kind: invariant
title: The answer says nothing that the records do not show
script: agrees-with-records.js
