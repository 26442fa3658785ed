id: clause-extract
version: 1.0.0
description: Extracts a contract's parties, amounts, dates and terms, each with its quote and confidence.
author: skillmesh
category: contract
tags: [contract, fields]
input:
  type: object
  required: [document]
  properties:
    document: { type: object, required: [$blob], description: What document-read returned. }
    playbook:
      description: A built-in name (commercial by default), or a blob of YAML.
      anyOf: [{ type: string }, { type: object, required: [$blob] }]
output:
  type: object
  required: [profile, fields, remarks]
  properties:
    profile: { type: object, required: [title, kind, stage, base, fingerprint] }
    fields:
      type: array
      items:
        type: object
        required: [name, value, confidence, confirmed, quote, regions]
        properties:
          name: { type: string }
          value: { type: [string, integer] }
          confidence: { type: number, minimum: 0, maximum: 1 }
          confirmed: { type: boolean }
          quote: { type: string }
          regions: { type: array }
    remarks:
      description: Blanks, exclusions, redactions and risks, for gap-check.
      type: array
      items: { type: object, required: [about, kind, span] }
