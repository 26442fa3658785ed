//! Reads the paragraphs and tables of one part of a Word file, with tracked changes as if accepted.

use std::collections::HashMap;
use std::mem::{replace, take};

use super::numbering::Numbering;
use super::styles::{Format, Styles};
use super::xml::Element;
use crate::characters::SymbolFont;
use crate::draft::{Draft, Traced};

/// A row with more bytes than this is the frame of a page of text, and is read as paragraphs.
const LONGEST_ROW: usize = 4000;

/// Where a character is written: its run, and its bytes in the part's XML.
#[derive(Clone, Copy)]
pub struct Origin {
    pub run: u32,
    pub start: u32,
    pub end: u32,
}

pub struct Story<'a> {
    styles: Styles<'a>,
    numbering: Numbering<'a>,
    paragraph_formats: HashMap<String, Format>,
    draft: Draft<Origin>,
    blocks: Vec<Traced<Origin>>,
    /// Met in the current paragraph, and read after it.
    text_boxes: Vec<Element<'a>>,
    pub pending_changes: u32,
}

impl<'a> Story<'a> {
    pub fn new(styles: Styles<'a>, numbering: Numbering<'a>) -> Self {
        let (paragraph_formats, draft) = (HashMap::new(), Draft::new());
        Self {
            styles,
            numbering,
            paragraph_formats,
            draft,
            blocks: Vec::new(),
            text_boxes: Vec::new(),
            pending_changes: 0,
        }
    }

    /// The blocks of a body, cell or note. `label` goes in front of the first.
    pub fn read(&mut self, container: Element<'a>, label: &str) -> Vec<Traced<Origin>> {
        let outer = take(&mut self.blocks);
        self.draft.push_made(label, Default::default());
        self.contents(container, Format::default());
        self.end_block(false);
        replace(&mut self.blocks, outer)
    }

    fn end_block(&mut self, is_heading: bool) {
        self.blocks.extend(self.draft.finish(is_heading));
    }

    fn contents(&mut self, parent: Element<'a>, format: Format) {
        for child in parent.children() {
            match child.name() {
                "p" => self.paragraph(child),
                "r" => self.run(child, format),
                "tbl" => {
                    self.end_block(false);
                    wrapped(child, "tr").into_iter().for_each(|row| self.row(row));
                }
                "del" | "moveFrom" => self.pending_changes += 1,
                "ins" | "moveTo" => {
                    self.pending_changes += 1;
                    self.contents(child, format);
                }
                // "Click here to enter text" stands for a blank, but an empty tick box is shown as it is.
                "sdt" if is_placeholder(child) => self.draft.push(' ', format.style, None),
                "AlternateContent" => child.children().take(1).for_each(|choice| self.contents(choice, format)),
                name if name.ends_with("Pr") => {}
                _ => self.contents(child, format),
            }
        }
    }

    fn paragraph(&mut self, paragraph: Element<'a>) {
        let properties = paragraph.child("pPr");
        let style_id = properties.and_then(|properties| properties.value("pStyle"));
        let mut format = style_id.as_ref().map_or_else(Format::default, |id| self.paragraph_format(id));
        properties.into_iter().for_each(|properties| format.apply_paragraph_properties(properties));
        let mark = properties.and_then(|properties| properties.child("rPr"));
        let is_joined_to_next = mark.is_some_and(|mark| mark.child("del").or(mark.child("moveFrom")).is_some());
        self.pending_changes += u32::from(is_joined_to_next);
        let is_gone = is_joined_to_next && !has_text(paragraph);
        if !is_gone && self.draft.last().is_none() {
            let mut label_format = format;
            mark.into_iter().for_each(|mark| label_format.apply_run_properties(mark));
            let label = self.numbering.next(&format, style_id.as_deref()).unwrap_or_default();
            self.draft.push_made(&label, label_format.style);
        }
        self.contents(paragraph, format);
        if !is_joined_to_next || !self.text_boxes.is_empty() {
            self.end_block(format.is_heading);
        }
        for text_box in take(&mut self.text_boxes) {
            self.contents(text_box, Format::default());
        }
    }

    fn paragraph_format(&mut self, id: &str) -> Format {
        *self.paragraph_formats.entry(id.to_owned()).or_insert_with(|| {
            let mut format = Format::default();
            self.styles.apply(id, &mut format);
            format
        })
    }

    fn run(&mut self, run: Element<'a>, mut format: Format) {
        if let Some(properties) = run.child("rPr") {
            properties.value("rStyle").into_iter().for_each(|id| self.styles.apply(&id, &mut format));
            format.apply_run_properties(properties);
        }
        // A footnote mark must not become one more digit of an amount.
        let is_digit = |character: char| character.is_ascii_digit();
        if format.is_raised
            && self.draft.last().is_some_and(is_digit)
            && run.child("t").is_some_and(|text| text.text().starts_with(is_digit))
        {
            self.draft.push(' ', format.style, None);
        }
        for child in run.children().filter(|_| !format.is_hidden) {
            match child.name() {
                "t" => child.characters(|written, place| {
                    let is_symbol = format.symbols.filter(|_| !written.is_whitespace());
                    let character = is_symbol.map_or(written, |font| font.translate(written));
                    let character = if format.is_capitals { character.to_ascii_uppercase() } else { character };
                    let origin = Origin { run: run.index, start: place.start as u32, end: place.end as u32 };
                    self.draft.push(character, format.style, Some(origin));
                }),
                "tab" | "ptab" => self.draft.push('\t', format.style, None),
                "noBreakHyphen" => self.draft.push('-', format.style, None),
                "br" | "cr" if self.draft.last().is_some_and(|last| last.is_lowercase() || last == ',') => {
                    self.draft.push(' ', format.style, None);
                }
                "br" | "cr" => self.end_block(format.is_heading),
                "sym" => symbol(child).into_iter().for_each(|symbol| self.draft.push(symbol, format.style, None)),
                "fldChar" => self.draft.push_made(&form_field(child).unwrap_or_default(), format.style),
                "ruby" => child.child("rubyBase").into_iter().for_each(|base| self.contents(base, format)),
                "rPr" => {}
                _ => self.find_text_boxes(child),
            }
        }
    }

    /// A drawing is stored twice, for new and old versions of Word, and only the first is read.
    fn find_text_boxes(&mut self, drawing: Element<'a>) {
        match drawing.name() {
            "txbxContent" => self.text_boxes.push(drawing),
            "AlternateContent" => drawing.children().take(1).for_each(|choice| self.find_text_boxes(choice)),
            _ => drawing.children().for_each(|child| self.find_text_boxes(child)),
        }
    }

    fn row(&mut self, row: Element<'a>) {
        let properties = row.child("trPr");
        if properties.is_some_and(|properties| properties.child("del").is_some()) {
            self.pending_changes += 1;
            return;
        }
        let skipped = properties.and_then(|properties| properties.number("gridBefore")).filter(|count| *count > 0);
        let mut cells: Vec<_> = skipped.map(|count| (count, Vec::new())).into_iter().collect();
        for cell in wrapped(row, "tc") {
            let span = cell.child("tcPr").and_then(|properties| properties.number("gridSpan"));
            cells.push((span.unwrap_or(1), self.read(cell, "")));
        }
        let length: usize = cells.iter().flat_map(|(_, blocks)| blocks).map(|traced| traced.block.text.len()).sum();
        if cells.len() == 1 || length == 0 || length > LONGEST_ROW {
            return self.blocks.extend(cells.into_iter().flat_map(|(_, blocks)| blocks));
        }
        let mut joined = Traced::table_row();
        for (index, (span, paragraphs)) in cells.into_iter().enumerate() {
            joined.block.spans.push(span.clamp(1, 255) as u8);
            if index > 0 {
                joined.push_separator('\t');
            }
            for (index, paragraph) in paragraphs.into_iter().enumerate() {
                if index > 0 {
                    joined.push_separator(' ');
                }
                joined.append(paragraph);
            }
        }
        self.blocks.push(joined);
    }
}

/// The children with this name, which content controls may wrap.
fn wrapped<'a>(parent: Element<'a>, name: &str) -> Vec<Element<'a>> {
    let unwrap = |child: Element<'a>| match child.name() {
        "sdt" | "sdtContent" | "customXml" => wrapped(child, name),
        own => Vec::from_iter((own == name).then_some(child)),
    };
    parent.children().flat_map(unwrap).collect()
}

fn has_text(element: Element) -> bool {
    element
        .children()
        .any(|child| child.name() == "t" || !matches!(child.name(), "del" | "moveFrom") && has_text(child))
}

fn is_placeholder(control: Element) -> bool {
    let properties = control.child("sdtPr");
    properties
        .is_some_and(|own| own.child("showingPlcHdr").is_some_and(Element::is_on) && own.child("checkbox").is_none())
}

fn symbol(element: Element) -> Option<char> {
    let character = char::from_u32(u32::from_str_radix(&element.attribute("char")?, 16).ok()?)?;
    let font = element.attribute("font").and_then(|name| SymbolFont::named(&name));
    Some(font.map_or(character, |font| font.translate(character)))
}

/// What a tick box or drop-down list of the old kind shows.
fn form_field(field: Element) -> Option<String> {
    let data = field.child("ffData")?;
    if let Some(tick_box) = data.child("checkBox") {
        let is_ticked = tick_box.child("checked").or(tick_box.child("default")).is_some_and(Element::is_on);
        return Some(if is_ticked { "☑" } else { "□" }.to_owned());
    }
    let list = data.child("ddList")?;
    let chosen = list.number("result").or(list.number("default")).unwrap_or(0) as usize;
    Some(list.children().filter(|entry| entry.name() == "listEntry").nth(chosen)?.attribute("val")?.into_owned())
}
