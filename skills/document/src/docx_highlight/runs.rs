//! Cuts runs where highlights and comments begin and end, and leaves every other byte of the XML as it was.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::docx::Origin;
use crate::docx::xml::{Element, Xml};

/// The run properties that Word's schema puts after `highlight`.
const AFTER_HIGHLIGHT: [&str; 14] = [
    "u",
    "effect",
    "bdr",
    "shd",
    "fitText",
    "vertAlign",
    "rtl",
    "cs",
    "em",
    "lang",
    "eastAsianLayout",
    "specVanish",
    "oMath",
    "rPrChange",
];

#[derive(Clone, Copy)]
enum Anchor {
    Start(u32),
    End(u32),
}

/// Positions are byte offsets in the XML.
#[derive(Default)]
struct RunEdits {
    highlights: Vec<(Range<usize>, &'static str)>,
    anchors: Vec<(usize, Anchor)>,
}

#[derive(Default)]
pub struct Edits {
    by_run: BTreeMap<u32, RunEdits>,
}

impl Edits {
    pub fn highlight(&mut self, stretch: Origin, colour: &'static str) {
        self.by_run
            .entry(stretch.run)
            .or_default()
            .highlights
            .push((stretch.start as usize..stretch.end as usize, colour));
    }

    pub fn comment(&mut self, first: Origin, last: Origin, id: u32) {
        self.by_run.entry(first.run).or_default().anchors.push((first.start as usize, Anchor::Start(id)));
        self.by_run.entry(last.run).or_default().anchors.push((last.end as usize, Anchor::End(id)));
    }

    pub fn apply(&self, xml: &Xml) -> String {
        let mut replacements = Vec::new();
        for (index, edits) in &self.by_run {
            // Runs in equations have a namespace and properties of their own.
            let run = xml.element(*index);
            if run.prefix() == xml.root().prefix() {
                edits.rewrite(run, &mut replacements);
            }
        }
        replacements.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut copied) = (String::with_capacity(xml.text.len() + xml.text.len() / 4), 0);
        for (range, new) in replacements {
            text.extend([xml.text.get(copied..range.start).unwrap_or_default(), &new]);
            copied = copied.max(range.end);
        }
        text + &xml.text[copied..]
    }
}

impl RunEdits {
    fn rewrite(&self, run: Element, replacements: &mut Vec<(Range<usize>, String)>) {
        let w = run.prefix();
        let texts = || run.children().filter(|child| child.name() == "t" && !child.inner().is_empty());
        let (Some(first), Some(last)) = (texts().next(), texts().last()) else { return };
        let (start, end) = (first.inner().start, last.inner().end);
        let markers = |at: usize| -> String {
            let here = self.anchors.iter().filter(|(position, _)| *position == at);
            here.map(|(_, anchor)| marker(*anchor, w)).collect()
        };
        let properties = |at: usize| {
            let colour = self.highlights.iter().find(|(range, _)| range.contains(&at)).map(|(_, colour)| *colour);
            with_highlight(run.child("rPr"), colour, w)
        };
        let ends = self.highlights.iter().flat_map(|(range, _)| [range.start, range.end]);
        let mut cuts: Vec<usize> =
            ends.chain(self.anchors.iter().map(|(at, _)| *at)).filter(|at| start < *at && *at < end).collect();
        cuts.sort_unstable();
        cuts.dedup();

        let point = |at: usize| at..at;
        let open_text = format!("<{w}t xml:space=\"preserve\">");
        replacements.push((point(run.outer().start), markers(start)));
        replacements.push((run.child("rPr").map_or(point(run.inner().start), Element::outer), properties(start)));
        if !cuts.is_empty() {
            replacements.extend(texts().map(|text| (text.outer().start..text.inner().start, open_text.clone())));
        }
        for at in cuts.into_iter().filter(|at| texts().any(|text| (text.inner().start..=text.inner().end).contains(at)))
        {
            replacements.push((point(at), format!("</{w}t></{w}r>{}<{w}r>{}{open_text}", markers(at), properties(at))));
        }
        replacements.push((point(run.outer().end), markers(end)));
    }
}

fn marker(anchor: Anchor, w: &str) -> String {
    match anchor {
        Anchor::Start(id) => format!("<{w}commentRangeStart {w}id=\"{id}\"/>"),
        Anchor::End(id) => {
            format!("<{w}commentRangeEnd {w}id=\"{id}\"/><{w}r><{w}commentReference {w}id=\"{id}\"/></{w}r>")
        }
    }
}

fn with_highlight(properties: Option<Element>, colour: Option<&str>, w: &str) -> String {
    let Some(colour) = colour else { return properties.map(Element::source).unwrap_or_default().to_owned() };
    let kept = || properties.into_iter().flat_map(Element::children).filter(|property| property.name() != "highlight");
    let comes_first = |property: &Element| property.prefix() == w && !AFTER_HIGHLIGHT.contains(&property.name());
    let before: String = kept().filter(comes_first).map(Element::source).collect();
    let after: String = kept().filter(|property| !comes_first(property)).map(Element::source).collect();
    format!("<{w}rPr>{before}<{w}highlight {w}val=\"{colour}\"/>{after}</{w}rPr>")
}
