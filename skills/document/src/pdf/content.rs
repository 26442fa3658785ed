//! Runs a page's content streams and notes what they draw, without drawing it.
//!
//! This is several times quicker than MuPDF's structured text, to which a test holds it equal.

use std::collections::HashMap;

use md5::{Digest, Md5};
use mupdf::pdf::PdfObject;

use super::fonts::Fonts;
use super::lexer::{Lexer, Token};
use super::marks::Marks;
use super::native;
use super::objects::{Lenient, Transform};
use super::paths::Path;
use super::streams::Streams;
use super::text::{TextState, replace_text};
use crate::geometry::{area, intersection};
use crate::model::BBox;

/// What `q` saves.
#[derive(Clone, Copy)]
pub struct State {
    pub transform: Transform,
    pub clip: BBox,
    pub text: TextState,
    fills_with_pattern: bool,
    fills_with_white: bool,
}

/// What is kept from page to page.
#[derive(Default)]
pub struct Cache {
    pub fonts: Fonts,
    streams: Streams,
    pub image_hashes: HashMap<i32, String>,
}

/// An open `BMC` or `BDC`.
enum Section {
    Plain,
    Hidden,
    /// The file says what the glyphs from this index on stand for.
    Replaced(usize, String),
}

pub struct Interpreter<'a> {
    pub cache: &'a mut Cache,
    pub marks: &'a mut Marks,
    pub page: BBox,
    pub state: State,
    pub text_matrix: Transform,
    pub line_matrix: Transform,
    pub string: Vec<u8>,
    pub hidden: usize,
    path: Path,
    /// The page's resources, then those of each form that is being run.
    pub resources: Vec<PdfObject>,
    pub open_forms: Vec<i32>,
    pub forms_run: usize,
}

/// The state of one content stream.
#[derive(Default)]
struct Frame<'a> {
    saved: Vec<State>,
    sections: Vec<Section>,
    fonts: Vec<(&'a [u8], Option<usize>)>,
}

impl<'a> Interpreter<'a> {
    pub fn new(cache: &'a mut Cache, marks: &'a mut Marks, transform: Transform, page: BBox) -> Self {
        Self {
            cache,
            marks,
            page,
            state: State {
                transform,
                clip: page,
                text: TextState::default(),
                fills_with_pattern: false,
                fills_with_white: false,
            },
            text_matrix: Transform::IDENTITY,
            line_matrix: Transform::IDENTITY,
            string: Vec::new(),
            hidden: 0,
            path: Path::default(),
            resources: Vec::new(),
            open_forms: Vec::new(),
            forms_run: 0,
        }
    }

    pub fn run_page(&mut self, page: &PdfObject) {
        self.resources.extend(page.inherited("Resources"));
        let Some(contents) = page.get("Contents") else { return };
        let streams = if contents.is_array().unwrap_or(false) { contents.items() } else { vec![contents] };
        self.run_streams(&streams);
    }

    pub fn run_streams(&mut self, streams: &[PdfObject]) {
        let mut content = Vec::new();
        for stream in streams {
            self.marks.is_damaged |= !self.cache.streams.read(stream, &mut content);
            content.push(b'\n');
        }
        self.run(&content);
    }

    fn run(&mut self, content: &[u8]) {
        let (mut lexer, mut frame, mut operands) = (Lexer::new(content), Frame::default(), Vec::new());
        while let Some(token) = lexer.next() {
            match token {
                Token::Operator(b"true" | b"false" | b"null") => {}
                Token::Operator(b"ID") => {
                    let pixels = |keys: [&[u8]; 2]| number_after(&operands, keys);
                    let size = pixels([b"W", b"Width"]) * pixels([b"H", b"Height"]);
                    self.place_picture(hex::encode(Md5::digest(lexer.inline_image())), size);
                    operands.clear();
                }
                Token::Operator(operator) => {
                    self.apply(operator, &operands, &mut frame);
                    operands.clear();
                }
                operand => operands.push(operand),
            }
        }
        frame.sections.into_iter().rev().for_each(|section| self.close(section));
    }

    fn apply<'c>(&mut self, operator: &[u8], operands: &[Token<'c>], frame: &mut Frame<'c>) {
        let number = |index: usize| if let Some(Token::Number(value)) = operands.get(index) { *value } else { 0.0 };
        let matrix = || Transform([0, 1, 2, 3, 4, 5].map(number));
        let point = |index: usize, state: &State| state.transform.point(number(index), number(index + 1));
        match operator {
            b"q" => frame.saved.push(self.state),
            b"Q" => self.state = frame.saved.pop().unwrap_or(self.state),
            b"cm" => self.state.transform = matrix().then(self.state.transform),

            b"BT" => self.start_line(Transform::IDENTITY),
            b"Tm" => self.start_line(matrix()),
            b"Td" => self.start_line(self.line_matrix.shifted(number(0), number(1))),
            b"TD" => {
                self.state.text.leading = -number(1);
                self.start_line(self.line_matrix.shifted(number(0), number(1)));
            }
            b"T*" => self.next_line(),
            b"Tc" => self.state.text.character_spacing = number(0),
            b"Tw" => self.state.text.word_spacing = number(0),
            b"Tz" => self.state.text.stretch = number(0) / 100.0,
            b"TL" => self.state.text.leading = number(0),
            b"Ts" => self.state.text.rise = number(0),
            b"Tr" => self.state.text.mode = number(0) as u8,
            b"Tf" => {
                if let [Token::Name(name), ..] = operands {
                    (self.state.text.font, self.state.text.size) = (self.font(name, frame), number(1));
                }
            }
            b"Tj" | b"TJ" => self.show(operands),
            b"'" | b"\"" => {
                if operator == b"\"" {
                    (self.state.text.word_spacing, self.state.text.character_spacing) = (number(0), number(1));
                }
                self.next_line();
                self.show(&operands[operands.len().saturating_sub(1)..]);
            }
            b"gs" => self.set_parameters(operands),

            b"m" => self.path.move_to(point(0, &self.state)),
            b"l" => self.path.line_to(point(0, &self.state)),
            b"c" => self.path.curve_to(point(4, &self.state)),
            b"v" | b"y" => self.path.curve_to(point(2, &self.state)),
            b"h" => self.path.close(),
            b"re" => {
                let [x, y, width, height] = [0, 1, 2, 3].map(number);
                self.path.rectangle(self.state.transform.bbox([x, y, x + width, y + height]));
            }
            b"W" | b"W*" => self.path.clips = true,
            b"n" => self.paint(false, false),
            b"S" | b"s" => self.paint(false, true),
            b"f" | b"F" | b"f*" => self.paint(true, false),
            b"B" | b"B*" | b"b" | b"b*" => self.paint(true, true),
            b"g" | b"rg" | b"k" | b"sc" | b"scn" => {
                let white = if operands.len() == 4 { 0.0 } else { 1.0 };
                self.state.fills_with_pattern = matches!(operands.last(), Some(Token::Name(_)));
                self.state.fills_with_white = (operands.len() > 1 || operator == b"g")
                    && operands.iter().all(|operand| *operand == Token::Number(white));
            }

            b"Do" => self.draw_object(operands),
            b"BMC" => frame.sections.push(Section::Plain),
            b"BDC" => frame.sections.push(self.open(operands)),
            b"EMC" => frame.sections.pop().into_iter().for_each(|section| self.close(section)),
            _ => {}
        }
    }

    fn font<'c>(&mut self, name: &'c [u8], frame: &mut Frame<'c>) -> Option<usize> {
        if let Some((_, font)) = frame.fonts.iter().find(|(known, _)| *known == name) {
            return *font;
        }
        let font = self.resource("Font", name).and_then(|font| self.cache.fonts.find(&font, self.resources.last()));
        frame.fonts.push((name, font));
        self.marks.fonts.extend(font);
        font
    }

    fn set_parameters(&mut self, operands: &[Token]) {
        let [Token::Name(name)] = operands else { return };
        if let Some([font, size]) = self.resource("ExtGState", name).map(|state| state.list("Font")).as_deref() {
            self.state.text.font = self.cache.fonts.find(font, self.resources.last());
            self.state.text.size = size.as_float().unwrap_or_default();
            self.marks.fonts.extend(self.state.text.font);
        }
    }

    fn paint(&mut self, fills: bool, strokes: bool) {
        if self.hidden == 0 {
            if fills && self.state.fills_with_pattern {
                self.marks.patterned_area += area(intersection(self.path.bounds(), self.state.clip));
            }
            self.path.paint(fills && !self.state.fills_with_white, strokes, self.state.clip, self.marks);
        }
        if self.path.clips {
            self.state.clip = intersection(self.state.clip, self.path.bounds());
        }
        self.path.clear();
    }

    fn open(&mut self, operands: &[Token]) -> Section {
        if let [Token::Name(b"OC"), Token::Name(name)] = operands
            && self.resource("Properties", name).is_some_and(|group| native::is_hidden(&group))
        {
            self.hidden += 1;
            return Section::Hidden;
        }
        let text = operands.windows(2).find(|pair| pair[0] == Token::Name(b"ActualText"));
        if text.is_some_and(|pair| pair[1].decode(&mut self.string)) {
            // The encoding is a guess only without a byte order mark, where PDF's own is nearly this one.
            let text = encoding_rs::WINDOWS_1252.decode(&self.string).0.into_owned();
            return Section::Replaced(self.marks.glyphs.len(), text);
        }
        Section::Plain
    }

    fn close(&mut self, section: Section) {
        match section {
            Section::Plain => {}
            Section::Hidden => self.hidden -= 1,
            Section::Replaced(start, text) => replace_text(&mut self.marks.glyphs, start, &text),
        }
    }
}

fn number_after(operands: &[Token], keys: [&[u8]; 2]) -> f32 {
    let value = operands.windows(2).find_map(|pair| match pair {
        [Token::Name(key), Token::Number(value)] if keys.contains(key) => Some(*value),
        _ => None,
    });
    value.unwrap_or_default()
}
