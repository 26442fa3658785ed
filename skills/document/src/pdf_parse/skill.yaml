id: pdf-parse
version: 1.0.0
description: Reads every page of a PDF into blocks in reading order, and lists the pages whose text it could not read.
author: skillmesh
category: document
tags: [pdf, parse]
input:
  type: object
  required: [file]
  additionalProperties: false
  properties:
    file: { type: object, required: [$blob] }
output:
  type: object
  required: [document, pages, unread_pages, ocr_pages]
  properties:
    document: { type: object, required: [$blob] }
    pages: { type: integer, minimum: 1 }
    unread_pages: { type: array, items: { type: integer } }
    ocr_pages:
      description: The unread pages that OCR can read. The others are missing from the file.
      type: array
      items: { type: integer }
runtime:
  timeout_ms: 120000
