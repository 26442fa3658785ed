//! The formatting that bears on meaning, from named styles and from the text's own properties.

use std::collections::HashMap;

use super::xml::{Element, Xml};
use crate::characters::SymbolFont;
use crate::draft::Style;

/// In half points. Chinese official papers have body text as large as 16 points.
const LARGE: u32 = 36;

#[derive(Clone, Copy, Default)]
pub struct Format {
    pub style: Style,
    pub is_hidden: bool,
    pub is_capitals: bool,
    pub is_raised: bool,
    pub symbols: Option<SymbolFont>,
    pub is_heading: bool,
    /// The list that numbers the paragraph, or 0.
    pub list: u32,
    pub level: Option<u32>,
}

impl Format {
    pub fn apply_run_properties(&mut self, properties: Element) {
        for property in properties.children() {
            match property.name() {
                "b" => self.style.bold = property.is_on(),
                "u" => self.style.underlined = property.is_on(),
                "strike" => self.style.struck = property.is_on(),
                "dstrike" => self.style.struck |= property.is_on(),
                "sz" => {
                    self.style.large =
                        property.attribute("val").and_then(|size| size.parse::<u32>().ok()) >= Some(LARGE)
                }
                "vertAlign" => self.is_raised = property.attribute("val").as_deref() == Some("superscript"),
                "vanish" => self.is_hidden = property.is_on(),
                "caps" => self.is_capitals = property.is_on(),
                // Nearly every run names its fonts, so the costly look is saved for the few that may matter.
                "rFonts" if property.source().contains("ding") || property.source().contains("Symbol") => {
                    self.symbols = property.attribute("ascii").and_then(|name| SymbolFont::named(&name));
                }
                _ => {}
            }
        }
    }

    pub fn apply_paragraph_properties(&mut self, properties: Element) {
        if let Some(numbering) = properties.child("numPr") {
            self.list = numbering.number("numId").unwrap_or(self.list);
            self.level = numbering.number("ilvl").or(self.level);
        }
        self.is_heading = properties.number("outlineLvl").map_or(self.is_heading, |level| level < 9);
    }
}

#[derive(Default)]
pub struct Styles<'a> {
    by_id: HashMap<String, Element<'a>>,
}

impl<'a> Styles<'a> {
    pub fn new(xml: Option<&'a Xml>) -> Self {
        let styles = xml.into_iter().flat_map(|xml| xml.root().children());
        Self { by_id: styles.filter_map(|style| Some((style.attribute("styleId")?.into_owned(), style))).collect() }
    }

    /// Applies a named style, after those that it is based on.
    pub fn apply(&self, id: &str, format: &mut Format) {
        let based_on = |style: &&Element<'a>| self.by_id.get(&*style.value("basedOn")?);
        let chain: Vec<&Element> = std::iter::successors(self.by_id.get(id), based_on).take(12).collect();
        for style in chain.into_iter().rev() {
            let name = style.value("name").unwrap_or_default().to_ascii_lowercase();
            format.is_heading |= name == "title" || name.starts_with("heading ");
            style.child("pPr").into_iter().for_each(|properties| format.apply_paragraph_properties(properties));
            style.child("rPr").into_iter().for_each(|properties| format.apply_run_properties(properties));
        }
    }
}
