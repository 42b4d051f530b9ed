kind: case
title: A contact and a company that hold two live ids get a question
fixture: fixtures/contact-and-company-disagree.json
expect:
  status: asked
  writes: []
