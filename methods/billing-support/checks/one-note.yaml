kind: invariant
title: At most one note is written, on a contact that was looked up
expect:
  assert:
    - that: length(writes) <= `1`
      otherwise: there is more than one write
    - that: >-
        !(writes[?!contains($.calls[].result.matches[].contact.id, args.contactId)])
      otherwise: the note would go to a contact that no look-up found
