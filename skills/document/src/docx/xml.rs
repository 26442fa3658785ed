//! A read-only XML tree that knows where each element is in the text, so that the text can be edited in place.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;

/// Readers of the tree recurse, and no editor nests nearly this deep.
const DEEPEST: usize = 200;

struct Node {
    start: u32,
    /// From `start` to where the name ends, and to where it starts once its prefix is left out.
    name_end: u16,
    local_start: u16,
    inner: Range<u32>,
    end: u32,
    /// The index of the first node that is not inside this one.
    after: u32,
}

pub struct Xml {
    pub text: String,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    xml: &'a Xml,
    pub index: u32,
}

impl Xml {
    /// None if the text is not well formed. It must be under 4 GB.
    pub fn parse(text: String) -> Option<Self> {
        let (mut nodes, mut open) = (Vec::<Node>::with_capacity(text.len() / 40), Vec::new());
        let mut reader = Reader::from_str(&text);
        loop {
            let start = reader.buffer_position() as u32;
            let event = reader.read_event().ok()?;
            let (end, after) = (reader.buffer_position() as u32, nodes.len() as u32);
            match &event {
                Event::Start(tag) | Event::Empty(tag) => {
                    let name = tag.name().0;
                    let name_end = u16::try_from(name.len() + 1).ok()?;
                    let local_start = name.bytes().position(|byte| byte == b':').map_or(1, |colon| colon as u16 + 2);
                    if matches!(event, Event::Start(_)) {
                        open.push(nodes.len());
                    }
                    nodes.push(Node { start, name_end, local_start, inner: end..end, end, after: after + 1 });
                    if open.len() > DEEPEST {
                        return None;
                    }
                }
                Event::End(_) => {
                    let node = &mut nodes[open.pop()?];
                    (node.inner.end, node.end, node.after) = (start, end, after);
                }
                Event::Eof => return (open.is_empty() && !nodes.is_empty()).then_some(Self { text, nodes }),
                _ => {}
            }
        }
    }

    pub fn root(&self) -> Element<'_> {
        self.element(0)
    }

    pub fn element(&self, index: u32) -> Element<'_> {
        Element { xml: self, index }
    }
}

impl<'a> Element<'a> {
    fn node(self) -> &'a Node {
        &self.xml.nodes[self.index as usize]
    }

    fn head(self, from: u16, to: u16) -> &'a str {
        let start = self.node().start as usize;
        self.xml.text.get(start + usize::from(from)..start + usize::from(to)).unwrap_or_default()
    }

    /// Without its prefix.
    pub fn name(self) -> &'a str {
        self.head(self.node().local_start, self.node().name_end)
    }

    /// With its colon, if it has one.
    pub fn prefix(self) -> &'a str {
        self.head(1, self.node().local_start)
    }

    pub fn outer(self) -> Range<usize> {
        self.node().start as usize..self.node().end as usize
    }

    pub fn inner(self) -> Range<usize> {
        self.node().inner.start as usize..self.node().inner.end as usize
    }

    pub fn source(self) -> &'a str {
        &self.xml.text[self.outer()]
    }

    /// Still escaped.
    pub fn text(self) -> &'a str {
        &self.xml.text[self.inner()]
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let (xml, end) = (self.xml, self.node().after);
        let inside = move |index: u32| (index < end).then_some(Self { xml, index });
        std::iter::successors(inside(self.index + 1), move |child| inside(child.node().after))
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.node().after).map(move |index| Self { index, ..self })
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.name() == name)
    }

    /// By its name without a prefix.
    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        let tag = self.xml.text.get(self.outer().start + 1..self.inner().start - 1)?;
        let mut attributes = Attributes::new(tag, usize::from(self.node().name_end) - 1);
        attributes.with_checks(false);
        match attributes.map_while(Result::ok).find(|attribute| attribute.key.local_name().as_ref() == name)?.value {
            Cow::Borrowed(value) => unescape(value).ok(),
            owned => Some(owned),
        }
    }

    /// The `val` of a child, which is how Word states nearly everything.
    pub fn value(self, child: &str) -> Option<Cow<'a, str>> {
        self.child(child)?.attribute("val")
    }

    pub fn number(self, child: &str) -> Option<u32> {
        self.value(child)?.parse().ok()
    }

    /// An element that switches something on, unless its `val` says otherwise.
    pub fn is_on(self) -> bool {
        !matches!(self.attribute("val").as_deref(), Some("0" | "false" | "off" | "none"))
    }

    /// Calls `visit` with each character of its text, and where that is written.
    pub fn characters(self, mut visit: impl FnMut(char, Range<usize>)) {
        let Range { start: mut at, end } = self.inner();
        if let Some(data) = self.xml.text[at..end].strip_prefix("<![CDATA[").and_then(|data| data.strip_suffix("]]>")) {
            return data.chars().for_each(|character| visit(character, at..end));
        }
        while let Some(first) = self.xml.text[at..end].chars().next() {
            let reference = (first == '&').then(|| reference(&self.xml.text[at..end])).flatten();
            let (character, length) = reference.unwrap_or((first, first.len_utf8()));
            visit(character, at..at + length);
            at += length;
        }
    }
}

/// The character that `text` starts by referring to, and the length of the reference.
fn reference(text: &str) -> Option<(char, usize)> {
    let end = text.bytes().take(12).position(|byte| byte == b';')?;
    let character = match resolve_xml_entity(&text[1..end]) {
        Some(named) => named.chars().next(),
        None => unescape(&text[..=end]).ok()?.chars().next(),
    };
    Some((character?, end + 1))
}
