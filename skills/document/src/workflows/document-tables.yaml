id: document-tables
version: 1.0.0
description: Writes the tables of a PDF, scan or Word file to an XLSX workbook.
input:
  type: object
  required: [file]
  properties:
    file: { type: object, required: [$blob] }
output:
  type: object
  required: [file, tables, unread_pages]
steps:
  - id: read
    skill: document-read@1
    with: { file: input.file }
  - id: export
    skill: table-export@1
    with: { document: steps.read.document }
result:
  file: steps.export.file
  tables: steps.export.tables
  unread_pages: steps.export.unread_pages
