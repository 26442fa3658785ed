//! Writes small Word files for tests.

const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

pub fn run(properties: &str, text: &str) -> String {
    format!(r#"<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>"#)
}

pub fn paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{}</w:p>", run("", text))
}

/// Each cell is its properties and its text.
pub fn table(rows: &[&[(&str, &str)]]) -> String {
    let cell = |(properties, text): &(&str, &str)| {
        format!("<w:tc><w:tcPr>{properties}</w:tcPr>{}</w:tc>", paragraph("", text))
    };
    let rows: String =
        rows.iter().map(|cells| format!("<w:tr>{}</w:tr>", cells.iter().map(cell).collect::<String>())).collect();
    format!("<w:tbl>{rows}</w:tbl>")
}

/// Each further part is its kind, such as `styles`, and what its root holds.
pub fn docx(body: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let part = |root: &str, inner: &str| {
        let namespaces = r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main""#;
        format!(r#"<?xml version="1.0" encoding="UTF-8"?><w:{root} {namespaces}>{inner}</w:{root}>"#)
    };
    let link =
        |kind: &str, target: &str| format!(r#"<Relationship Id="{kind}" Type="{OFFICE}/{kind}" Target="{target}"/>"#);
    let links = |inner: String| {
        format!(
            r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{inner}</Relationships>"#
        )
    };
    let types = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
        <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
        <Default Extension="xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>"#;
    let own_links = parts.iter().map(|(kind, _)| link(kind, &format!("{kind}.xml"))).collect();
    let mut files = vec![
        ("[Content_Types].xml".to_owned(), types.to_owned()),
        ("_rels/.rels".to_owned(), links(link("officeDocument", "word/document.xml"))),
        ("word/_rels/document.xml.rels".to_owned(), links(own_links)),
        ("word/document.xml".to_owned(), part("document", &format!("<w:body>{body}</w:body>"))),
    ];
    files.extend(parts.iter().map(|(kind, inner)| (format!("word/{kind}.xml"), part(kind, inner))));
    crate::testing::zip(&files.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect::<Vec<_>>())
}
