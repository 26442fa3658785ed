id: file-identify
version: 1.0.0
description: Tells a file's format from its content, and refuses one that cannot be read with advice on what to do.
author: skillmesh
category: document
tags: [format]
input:
  type: object
  required: [file]
  additionalProperties: false
  properties:
    file: { type: object, required: [$blob] }
    expect_document:
      description: If false, plain text and unknown content fail with NOT_A_DOCUMENT.
      type: boolean
      default: true
output:
  type: object
  required: [format]
  properties:
    format: { enum: [pdf, docx, office, image, text, mail, zip] }
runtime:
  timeout_ms: 30000
