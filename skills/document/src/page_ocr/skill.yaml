id: page-ocr
version: 1.0.0
description: Reads one page of a PDF by OCR, in Chinese and English, however it is turned.
author: skillmesh
category: document
tags: [ocr, pdf, scan]
input:
  type: object
  required: [file, page]
  additionalProperties: false
  properties:
    file: { type: object, required: [$blob] }
    page: { type: integer, minimum: 1, maximum: 2147483647 }
    engine:
      description: ocrs needs model files of its own, and reads no Chinese.
      enum: [ppocr, ocrs]
      default: ppocr
output:
  type: object
  required: [document, source, is_handwritten, shows_own_text]
  properties:
    document:
      description: A document of this page alone.
      type: object
      required: [$blob]
    source:
      description: unread if the page has content that was not read with confidence.
      enum: [ocr, blank, unread]
    is_handwritten: { type: [boolean, "null"] }
    shows_own_text:
      description: Whether the page also has real text that a reader can see.
      type: boolean
runtime:
  timeout_ms: 60000
  timeout_code: OCR_TIMEOUT
  retries: 1
  memory_mb: 512
