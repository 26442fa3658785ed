id: office-convert
version: 1.0.0
description: Converts a DOC, WPS, RTF, ODT or DOCX file with LibreOffice, running no macros and following no links.
author: skillmesh
category: document
tags: [libreoffice, convert]
input:
  type: object
  required: [file]
  additionalProperties: false
  properties:
    file: { type: object, required: [$blob] }
    to: { enum: [docx, pdf], default: docx }
output:
  type: object
  required: [file]
  properties:
    file: { type: object, required: [$blob] }
runtime:
  timeout_ms: 180000
  retries: 1
  memory_mb: 1024
