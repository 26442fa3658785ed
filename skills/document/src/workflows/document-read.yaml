id: document-read
version: 1.0.0
description: Reads a file of any supported format into a document.
input:
  type: object
  required: [file]
  properties:
    file: { type: object, required: [$blob] }
    expect_document: { type: boolean, default: true }
output:
  type: object
  required: [format, file, extension, document, pages, unread_pages, members]
steps:
  - id: identify
    skill: file-identify@1
    with: { file: input.file, expect_document: input.expect_document }
  - id: pdf
    skill: pdf-parse@1
    with: { file: input.file }
result:
  format: steps.identify.format
  file: input.file
  extension: none
  document: steps.pdf.document
  pages: steps.pdf.pages
  unread_pages: steps.pdf.unread_pages
  members: "[]"
