id: ocr-merge
version: 1.0.0
description: Puts the pages that page-ocr read into their document. The others stay unread, with the text that they had.
author: skillmesh
category: document
tags: [ocr]
input:
  type: object
  required: [document, readings]
  additionalProperties: false
  properties:
    document: { type: object, required: [$blob] }
    readings:
      description: Outputs of page-ocr, or null for a page on which it failed.
      type: array
      items:
        type: [object, "null"]
        required: [document, source, is_handwritten, shows_own_text]
output:
  type: object
  required: [document, unread_pages]
  properties:
    document: { type: object, required: [$blob] }
    unread_pages: { type: array, items: { type: integer } }
