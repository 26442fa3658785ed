id: docx-parse
version: 1.0.0
description: Reads a Word file into blocks, with its automatic numbers worked out and its tracked changes accepted.
author: skillmesh
category: document
tags: [docx, parse]
input:
  type: object
  required: [file]
  additionalProperties: false
  properties:
    file: { type: object, required: [$blob] }
output:
  type: object
  required: [document, pages, unread_pages]
  properties:
    document: { type: object, required: [$blob] }
    pages: { const: 1 }
    unread_pages: { type: array, items: { type: integer } }
    pending_changes: { type: integer }
runtime:
  timeout_ms: 60000
