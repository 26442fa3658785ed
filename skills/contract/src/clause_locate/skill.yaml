id: clause-locate
version: 1.0.0
description: Builds a contract's outline and finds a playbook's clauses in it.
author: skillmesh
category: contract
tags: [contract, clauses, outline]
input:
  type: object
  required: [document]
  properties:
    document: { type: object, required: [$blob], description: What document-read returned. }
    playbook:
      description: A built-in name (commercial by default), or a blob of YAML.
      anyOf: [{ type: string }, { type: object, required: [$blob] }]
    outline: { type: boolean, default: true, description: Whether to return the outline. }
output:
  type: object
  required: [language, clauses, places]
  properties:
    language: { enum: [en, zh, und] }
    clauses:
      type: array
      items:
        type: object
        required: [type, heading, text, confidence, regions]
        properties:
          type: { type: string }
          heading: { type: [string, "null"] }
          text: { type: string }
          confidence: { type: number, minimum: 0, maximum: 1 }
          annex: { type: string }
          regions: { type: array }
    places:
      description: Where each clause is or should have been, for gap-check.
      type: array
      items: { type: object, required: [type, state, span] }
    outline: { type: array, items: { type: object, required: [part, depth, title, regions] } }
