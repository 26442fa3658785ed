id: gap-check
version: 1.0.0
description: Holds a contract's clauses and fields against a playbook, and reports gaps and risks.
author: skillmesh
category: contract
tags: [contract, playbook, findings]
input:
  type: object
  required: [document, places, extracted]
  properties:
    document: { type: object, required: [$blob], description: What document-read returned. }
    playbook:
      description: A built-in name (commercial by default), or a blob of YAML.
      anyOf: [{ type: string }, { type: object, required: [$blob] }]
    places: { type: array, description: From clause-locate. }
    extracted: { type: object, required: [profile, fields, remarks], description: The output of clause-extract. }
output:
  type: object
  required: [status, review_reasons, findings]
  properties:
    status: { enum: [ok, review_required] }
    review_reasons: { type: array, items: { type: string } }
    findings:
      type: array
      items:
        type: object
        required: [rule, kind, severity, message]
        properties:
          rule: { type: string }
          kind: { enum: [missing, blank, excluded, risk, undetermined] }
          severity: { enum: [low, medium, high] }
          message: { type: string }
          advice: { type: string }
          clause_type: { type: string }
          field: { type: string }
          quote: { type: string }
          regions: { type: array }
          nearest: { type: object, required: [quote, regions] }
