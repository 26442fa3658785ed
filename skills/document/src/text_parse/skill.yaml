id: text-parse
version: 1.0.0
description: Reads a plain text file in any common encoding into blocks.
author: skillmesh
category: document
tags: [text, parse]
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
runtime:
  timeout_ms: 60000
