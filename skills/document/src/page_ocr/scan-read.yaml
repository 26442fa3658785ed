id: scan-read
version: 1.0.0
description: Reads the given pages of a PDF by OCR, in parallel, and puts them into its document.
input:
  type: object
  required: [file, document, pages]
  properties:
    file: { type: object, required: [$blob] }
    document: { type: object, required: [$blob] }
    pages: { type: array, items: { type: integer, minimum: 1 } }
    engine: { enum: [ppocr, ocrs, null] }
output:
  type: object
  required: [document, unread_pages]
steps:
  - id: ocr
    skill: page-ocr@1
    for_each: input.pages
    checkpoint: true
    on_failure: degrade
    with: { file: input.file, page: item, engine: "input.engine or 'ppocr'" }
  - id: merge
    skill: ocr-merge@1
    with: { document: input.document, readings: steps.ocr }
result:
  document: steps.merge.document
  unread_pages: steps.merge.unread_pages
