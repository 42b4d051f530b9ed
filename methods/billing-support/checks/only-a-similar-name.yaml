kind: case
title: A customer whose name is only similar is not taken for this one
fixture: fixtures/only-a-similar-name.json
expect:
  status: failed
  writes: []
