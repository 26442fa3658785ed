id: image-convert
version: 1.0.0
description: Makes a PDF of a picture or a multi-page TIFF, turned as its EXIF data says.
author: skillmesh
category: document
tags: [image, convert]
input:
  type: object
  required: [file]
  additionalProperties: false
  properties:
    file: { type: object, required: [$blob] }
output:
  type: object
  required: [file]
  properties:
    file: { type: object, required: [$blob] }
runtime:
  timeout_ms: 300000
