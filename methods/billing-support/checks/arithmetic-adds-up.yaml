kind: invariant
title: Each step of the arithmetic is right, and the last gives the figure
script: arithmetic-adds-up.js
