id: contract-review
version: 1.0.0
description: Reads a contract, finds its clauses and fields, holds them against a playbook, and highlights a copy.
input:
  type: object
  required: [file]
  properties:
    file: { type: object, required: [$blob] }
    playbook:
      description: A built-in name (commercial by default), or a blob of YAML.
      anyOf: [{ type: string }, { type: object, required: [$blob] }]
    notes: { type: boolean, default: true, description: Whether the highlighted copy carries the findings as notes. }
    expect_document: { type: boolean }
    max_file_bytes: { type: integer, minimum: 0 }
    max_unpacked_bytes: { type: integer, minimum: 0 }
    ocr: { type: boolean }
    ocr_engine: { type: [string, "null"] }
output:
  type: object
  required: [status, clauses, fields, findings, review_reasons, degraded]
  properties:
    status: { enum: [ok, review_required, null], description: Null for an archive or a mail with no document of its own. }
    clauses: { type: array }
    fields: { type: array }
    findings: { type: array }
    review_reasons: { type: array }
    degraded: { type: array }
steps:
  - id: read
    skill: document-read@1
    with:
      file: input.file
      expect_document: input.expect_document
      max_file_bytes: input.max_file_bytes
      max_unpacked_bytes: input.max_unpacked_bytes
      ocr: input.ocr
      ocr_engine: input.ocr_engine
  - id: locate
    skill: clause-locate@1
    if: steps.read.document
    with: { document: steps.read.document, playbook: input.playbook, outline: "false" }
  - id: extract
    skill: clause-extract@1
    if: steps.read.document
    with: { document: steps.read.document, playbook: input.playbook }
  - id: check
    skill: gap-check@1
    if: steps.read.document
    with:
      document: steps.read.document
      playbook: input.playbook
      places: steps.locate.places
      extracted: steps.extract
  - id: highlight
    skill: document-highlight@1
    if: steps.read.document
    on_failure: degrade
    with:
      format: steps.read.format
      file: steps.read.file
      clauses: steps.locate.clauses
      findings: steps.check.findings
      notes: input.notes is undefined or input.notes
result:
  status: "none if not steps.check else 'review_required' if degraded else steps.check.status"
  review_reasons: "(steps.check.review_reasons or []) + (['degraded'] if degraded else [])"
  language: steps.locate.language or none
  pages: steps.read.pages
  unread_pages: steps.read.unread_pages or []
  degraded: degraded
  profile: steps.extract.profile or none
  clauses: steps.locate.clauses or []
  fields: steps.extract.fields or []
  findings: steps.check.findings or []
  highlighted: steps.highlight.file or none
  highlighted_extension: steps.read.format if steps.highlight.file else none
  members: steps.read.members or []
