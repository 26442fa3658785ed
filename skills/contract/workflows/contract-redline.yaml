id: contract-redline
version: 1.0.0
description: Reads two versions of a contract in any format, and compares them with contract-compare.
input:
  type: object
  required: [old, new]
  properties:
    old: { type: object, required: [$blob] }
    new: { type: object, required: [$blob] }
    playbook:
      anyOf: [{ type: string }, { type: object, required: [$blob] }]
    old_name: { type: string }
    new_name: { type: string }
    ocr_engine: { type: [string, "null"] }
output: { type: object, required: [changes, fields, new_findings, redline] }
steps:
  - id: read
    skill: document-read@1
    for_each: "[input.old, input.new]"
    with: { file: item, ocr_engine: input.ocr_engine }
  - id: compare
    skill: contract-compare@1
    with:
      old: steps.read[0].document
      new: steps.read[1].document
      playbook: input.playbook
      old_name: input.old_name
      new_name: input.new_name
result:
  changes: steps.compare.changes
  fields: steps.compare.fields
  new_findings: steps.compare.new_findings
  resolved_findings: steps.compare.resolved_findings
  old_unread_pages: steps.compare.old_unread_pages
  new_unread_pages: steps.compare.new_unread_pages
  degraded: degraded
  redline: steps.compare.redline
