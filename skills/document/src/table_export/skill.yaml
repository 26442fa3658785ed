id: table-export
version: 1.0.0
description: Writes the tables of a parsed document to an XLSX workbook, one sheet each. To start from a file, use document-tables.
author: skillmesh
category: document
tags: [xlsx, table]
input:
  type: object
  required: [document]
  additionalProperties: false
  properties:
    document: { type: object, required: [$blob] }
output:
  type: object
  required: [file, tables, unread_pages]
  properties:
    file: { description: Null if there are no tables., type: [object, "null"], required: [$blob] }
    tables: { type: integer }
    unread_pages: { type: array, items: { type: integer } }
runtime:
  timeout_ms: 60000
