id: document-read
version: 1.0.0
description: Reads a file of any supported format into a document, or lists the files that a ZIP or a mail holds.
input:
  type: object
  required: [file]
  properties:
    file: { type: object, required: [$blob] }
    expect_document:
      description: If false, plain text and unknown content fail with NOT_A_DOCUMENT.
      type: boolean
      default: true
    max_file_bytes: { description: The limit for each file in a ZIP or a mail., type: integer, minimum: 0 }
    max_unpacked_bytes: { description: As the archive that holds this file listed it., type: integer, minimum: 0 }
    ocr: { description: "If false, pages that need OCR are left unread.", type: boolean, default: true }
    ocr_engine: { type: [string, "null"] }
output:
  type: object
  required: [format, file, extension, document, pages, unread_pages, members]
  properties:
    format: { description: "That of `file`.", enum: [pdf, docx, text, mail, zip] }
    source_format: { description: That of the input., type: string }
    file: { description: "The file to highlight: the input, or its conversion.", type: object, required: [$blob] }
    extension: { description: What the name of a converted copy gains., enum: [pdf, docx, null] }
    document: { type: [object, "null"], required: [$blob] }
    pages: { type: integer }
    unread_pages: { type: array, items: { type: integer } }
    members: { type: array, items: { type: object, required: [name] } }
steps:
  - id: identify
    skill: file-identify@1
    with: { file: input.file, expect_document: input.expect_document }

  - id: zip
    skill: zip-unpack@1
    if: steps.identify.format == 'zip'
    with: { file: input.file, max_member_bytes: input.max_file_bytes, max_unpacked_bytes: input.max_unpacked_bytes }
  - id: mail
    skill: mail-unpack@1
    if: steps.identify.format == 'mail'
    with: { file: input.file, max_member_bytes: input.max_file_bytes, max_unpacked_bytes: input.max_unpacked_bytes }
  - id: text
    skill: text-parse@1
    if: steps.identify.format == 'text' or steps.mail.body
    with: { file: steps.mail.body or input.file }

  - id: office
    skill: office-convert@1
    if: steps.identify.format == 'office'
    checkpoint: true
    with: { file: input.file }
  - id: docx
    skill: docx-parse@1
    if: steps.identify.format == 'docx' or steps.office
    with: { file: steps.office.file or input.file }
  # Scans that were pasted into a Word file are read from its printed form, which cannot show tracked changes.
  - id: print
    skill: office-convert@1
    if: steps.docx.unread_pages and not steps.docx.pending_changes and input.ocr != false
    checkpoint: true
    on_failure: degrade
    with: { file: steps.office.file or input.file, to: "'pdf'" }

  - id: image
    skill: image-convert@1
    if: steps.identify.format == 'image'
    with: { file: input.file }
  - id: pdf
    skill: pdf-parse@1
    if: steps.identify.format == 'pdf' or steps.image or steps.print
    with: { file: steps.image.file or steps.print.file or input.file }
  - id: scan
    skill: scan-read@1
    if: steps.pdf.ocr_pages and input.ocr != false
    on_failure: degrade
    with:
      file: steps.image.file or steps.print.file or input.file
      document: steps.pdf.document
      pages: steps.pdf.ocr_pages
      engine: input.ocr_engine
result:
  format: "'pdf' if steps.pdf else ('docx' if steps.docx else steps.identify.format)"
  source_format: steps.identify.format
  file: steps.image.file or steps.print.file or steps.office.file or input.file
  extension: "'pdf' if steps.image or steps.print else ('docx' if steps.office else none)"
  document: (steps.scan or steps.pdf or steps.docx or steps.text).document or none
  pages: (steps.pdf or steps.docx or steps.text).pages or 0
  unread_pages: (steps.scan or steps.pdf or steps.docx).unread_pages or []
  members: (steps.zip or steps.mail).members or []
