id: document-highlight
version: 1.0.0
description: Makes the highlighted copy of a file that document-read has read, if its format has one.
input:
  type: object
  required: [format, file, clauses]
  properties:
    format: { type: string }
    file: { type: object, required: [$blob] }
    clauses: { type: array }
    findings: { type: array }
    notes: { type: boolean, default: true }
output:
  type: object
  required: [file]
  properties:
    file: { type: [object, "null"], required: [$blob] }
steps:
  - id: pdf
    skill: pdf-highlight@1
    if: input.format == 'pdf'
    with: { file: input.file, clauses: input.clauses, findings: input.findings, notes: input.notes }
  - id: docx
    skill: docx-highlight@1
    if: input.format == 'docx'
    with: { file: input.file, clauses: input.clauses, findings: input.findings, notes: input.notes }
result:
  file: steps.pdf.file or steps.docx.file or none
