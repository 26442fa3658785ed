id: docx-highlight
version: 1.0.0
description: Copies a Word file with each clause highlighted in the colour of its type, and the findings as comments.
author: skillmesh
category: document
tags: [docx, highlight]
input:
  type: object
  required: [file, clauses]
  additionalProperties: false
  properties:
    file: { type: object, required: [$blob] }
    clauses:
      type: array
      items:
        type: object
        required: [type, regions]
        properties:
          type: { type: string }
          regions: { type: array, items: { type: object, required: [block, start, end] } }
    findings:
      type: array
      items: { type: object, required: [message], properties: { message: { type: string } } }
    notes:
      description: If false, the copy has colours only, for sending to the other side.
      type: boolean
      default: true
output:
  type: object
  required: [file]
  properties:
    file: { type: object, required: [$blob] }
runtime:
  timeout_ms: 120000
