//! Adds comments to those that a Word file already has.

use quick_xml::escape::escape;
use skillmesh_sdk::Failure;

use crate::docx::WordFile;
use crate::docx::package::{damaged, relationships_name, resolve};
use crate::docx::xml::Xml;
use crate::markup::AUTHOR;

const CONTENT_TYPES: &str = "[Content_Types].xml";
const MEDIA_TYPE: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml";
const RELATIONSHIP: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments";
const NO_RELATIONSHIPS: &str =
    r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>"#;
const NO_COMMENTS: &str = r#"<w:comments xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"/>"#;

pub struct Comments {
    name: String,
    is_linked: bool,
    existing: Xml,
    added: String,
    next_id: u32,
}

fn load_or(word: &mut WordFile, name: &str, empty: &str) -> Result<Xml, Failure> {
    word.package.xml(name)?.or_else(|| Xml::parse(empty.to_owned())).ok_or_else(damaged)
}

/// The text of `xml` with more children at the end of its root.
fn with_children(xml: &Xml, children: &str) -> String {
    let root = xml.root();
    let (before, after) = xml.text.split_at(root.inner().end);
    match before.strip_suffix("/>").filter(|_| root.inner().start == root.outer().end) {
        Some(open) => format!("{open}>{children}</{}{}>{after}", root.prefix(), root.name()),
        None => format!("{before}{children}{after}"),
    }
}

impl Comments {
    pub fn open(word: &mut WordFile) -> Result<Self, Failure> {
        let linked = word.relationships.iter().find(|link| link.kind == "comments").map(|link| link.target.clone());
        let is_linked = linked.is_some();
        let name = linked.unwrap_or_else(|| resolve(&word.parts[word.main].name, "comments.xml"));
        let existing = load_or(word, &name, NO_COMMENTS)?;
        let ids = existing.root().children().filter_map(|comment| comment.attribute("id")?.parse::<u32>().ok());
        let next_id = ids.max().map_or(0, |last| last.wrapping_add(1));
        Ok(Self { name, is_linked, existing, added: String::new(), next_id })
    }

    /// Gives the new comment's id.
    pub fn add(&mut self, text: &str) -> u32 {
        let (id, w) = (self.next_id, self.existing.root().prefix());
        self.next_id = id.wrapping_add(1);
        self.added += &format!("<{w}comment {w}id=\"{id}\" {w}author=\"{AUTHOR}\">");
        for line in text.lines() {
            let line = line
                .replace(|character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'), " ");
            self.added += &format!("<{w}p><{w}r><{w}t xml:space=\"preserve\">{}</{w}t></{w}r></{w}p>", escape(&line));
        }
        self.added += &format!("</{w}comment>");
        id
    }

    /// The name and new text of each part that changes.
    pub fn into_parts(self, word: &mut WordFile) -> Result<Vec<(String, String)>, Failure> {
        let mut parts = Vec::new();
        if self.added.is_empty() {
            return Ok(parts);
        }
        let path = format!("/{}", self.name);
        let types = word.package.xml(CONTENT_TYPES)?.ok_or_else(damaged)?;
        if !types.root().children().any(|entry| entry.attribute("PartName").as_deref() == Some(&path)) {
            let entry = format!(
                r#"<{}Override PartName="{}" ContentType="{MEDIA_TYPE}"/>"#,
                types.root().prefix(),
                escape(&path)
            );
            parts.push((CONTENT_TYPES.to_owned(), with_children(&types, &entry)));
        }
        if !self.is_linked {
            let name = relationships_name(&word.parts[word.main].name);
            let list = load_or(word, &name, NO_RELATIONSHIPS)?;
            let prefix = list.root().prefix();
            let entry =
                format!(r#"<{prefix}Relationship Id="{AUTHOR}Comments" Type="{RELATIONSHIP}" Target="comments.xml"/>"#);
            parts.push((name, with_children(&list, &entry)));
        }
        parts.push((self.name, with_children(&self.existing, &self.added)));
        Ok(parts)
    }
}
