id: contract-compare
version: 1.0.0
description: Aligns two versions of a contract clause by clause, and writes a redline page.
author: skillmesh
category: contract
tags: [contract, compare, redline]
input:
  type: object
  required: [old, new]
  properties:
    old: { type: object, required: [$blob], description: What document-read returned. For files use contract-redline. }
    new: { type: object, required: [$blob] }
    playbook:
      description: A built-in name (commercial by default), or a blob of YAML.
      anyOf: [{ type: string }, { type: object, required: [$blob] }]
    old_name: { type: string, description: What the page calls the old version. }
    new_name: { type: string }
output:
  type: object
  required: [changes, fields, new_findings, resolved_findings, old_unread_pages, new_unread_pages, redline]
  properties:
    changes:
      type: array
      items:
        type: object
        required: [kind, moved, old, new, edits, breaks]
        properties:
          kind: { enum: [changed, added, removed, moved, renumbered] }
    fields: { type: array, items: { type: object, required: [name, old, new] } }
    new_findings: { type: array }
    resolved_findings: { type: array }
    redline: { type: object, required: [$blob] }
