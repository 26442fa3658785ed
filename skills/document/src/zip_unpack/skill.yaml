id: zip-unpack
version: 1.0.0
description: Gives each file in a ZIP archive, or the reason why it cannot be had.
author: skillmesh
category: document
tags: [zip]
input:
  type: object
  required: [file]
  additionalProperties: false
  properties:
    file: { type: object, required: [$blob] }
    max_member_bytes: { type: integer, minimum: 0, default: 104857600 }
    max_unpacked_bytes: { type: integer, minimum: 0, description: Its share of the limit of the archives around it. }
output:
  type: object
  required: [members]
  properties:
    members:
      type: array
      items:
        type: object
        required: [name]
        properties:
          name: { type: string }
          file: { type: object, required: [$blob] }
          max_unpacked_bytes: { type: integer, description: For a member that is a ZIP or a mail itself. }
          error: { type: object, required: [code, message] }
runtime:
  timeout_ms: 600000
