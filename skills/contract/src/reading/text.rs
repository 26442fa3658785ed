//! A document's body as one plain string, and the way back from that string to the file.

use skillmesh_document::model::{Block, BlockKind, Document, Region};

use super::{Span, fold, numbering};

pub struct Text {
    pub document: Document,
    /// The body, folded, without struck-out words or spaces beside Chinese. A line feed ends each paragraph.
    pub plain: String,
    pub pieces: Vec<Piece>,
    anchors: Vec<Anchor>,
}

/// A block of the body.
pub struct Piece {
    page: usize,
    block: usize,
    pub kind: BlockKind,
    /// Where it starts in `plain`.
    pub start: usize,
}

/// From here to the next anchor, `plain` and the piece's own text advance together.
#[derive(Clone, Copy)]
struct Anchor {
    plain: usize,
    piece: usize,
    raw: usize,
}

impl Text {
    pub fn new(document: Document) -> Self {
        let mut text = Self { document: Document::default(), plain: String::new(), pieces: vec![], anchors: vec![] };
        let mut previous: Option<(&Block, usize)> = None;
        for (page_index, page) in document.pages.iter().enumerate() {
            for (index, block) in page.blocks.iter().enumerate() {
                if matches!(block.kind, BlockKind::Header | BlockKind::Footer) || block.text.trim().is_empty() {
                    continue;
                }
                let joined = previous.is_some_and(|(before, page)| {
                    document.paged && runs_on(before, &text.plain, block, page != page_index)
                });
                if previous.is_some() && !joined {
                    text.plain.push('\n');
                }
                text.pieces.push(Piece { page: page_index, block: index, kind: block.kind, start: text.plain.len() });
                text.append(block);
                previous = Some((block, page_index));
            }
        }
        text.document = document;
        text
    }

    fn append(&mut self, block: &Block) {
        let bytes = block.text.as_bytes();
        let mut struck = block.struck.iter().peekable();
        let (mut at, mut gap) = (0, Some(' '));
        while let Some(letter) = block.text.get(at..).and_then(|rest| rest.chars().next()) {
            while struck.next_if(|range| range.end as usize <= at).is_some() {}
            let limit = struck.peek().map_or(bytes.len(), |range| bytes.len().min(range.start as usize));
            if letter.is_whitespace() || letter.is_control() || limit <= at {
                gap = Some(if letter == '\t' && block.kind == BlockKind::TableRow { '\t' } else { gap.unwrap_or(' ') });
                at += letter.len_utf8();
                continue;
            }
            if let (Some(gap), Some(last)) = (gap.take(), self.plain.chars().next_back())
                && last != '\n'
                && (gap == '\t' || !(fold::is_han(last) || fold::is_han(letter)))
            {
                self.plain.push(gap);
            }
            self.anchor(at);
            if letter.is_ascii() {
                let end = at + plain_ascii_run(&bytes[at..limit]);
                self.plain.push_str(&block.text[at..end]);
                at = end;
            } else {
                fold::push(letter, &mut self.plain);
                at += letter.len_utf8();
            }
        }
    }

    fn anchor(&mut self, raw: usize) {
        let (plain, piece) = (self.plain.len(), self.pieces.len() - 1);
        let in_step = |last: &Anchor| last.piece == piece && plain - last.plain == raw - last.raw;
        if !self.anchors.last().is_some_and(in_step) {
            self.anchors.push(Anchor { plain, piece, raw });
        }
    }

    fn block(&self, piece: usize) -> &Block {
        let piece = &self.pieces[piece];
        &self.document.pages[piece.page].blocks[piece.block]
    }

    /// The piece, and the offset in its text, of the character at `offset` of `plain`.
    fn source(&self, offset: usize) -> Option<(usize, usize)> {
        let next = self.anchors.partition_point(|anchor| anchor.plain <= offset);
        let anchor = self.anchors.get(next.checked_sub(1)?)?;
        let following = self.anchors.get(next).filter(|following| following.piece == anchor.piece);
        let raw = (anchor.raw + offset - anchor.plain).min(following.map_or(usize::MAX, |following| following.raw - 1));
        Some((anchor.piece, self.block(anchor.piece).text.floor_char_boundary(raw)))
    }

    /// The pieces that `span` touches, each with the bytes of its own text.
    fn parts(&self, span: &Span) -> impl Iterator<Item = (usize, Span)> {
        let last_letter = self.plain.floor_char_boundary(span.end.saturating_sub(1));
        let ends = self.source(span.start).zip(self.source(last_letter)).filter(|_| !span.is_empty());
        ends.into_iter().flat_map(move |((first, from), (last, to))| {
            (first..=last).map(move |piece| {
                let text = &self.block(piece).text;
                let end = if piece == last { text.ceil_char_boundary(to + 1) } else { text.len() };
                (piece, if piece == first { from.min(end) } else { 0 }..end)
            })
        })
    }

    /// The document's own words.
    pub fn quote(&self, span: &Span) -> String {
        let mut quote = String::with_capacity(span.len());
        for (piece, range) in self.parts(span) {
            let words = self.block(piece).text[range].trim();
            if self.plain[..self.pieces[piece].start].ends_with('\n') && !quote.is_empty() {
                quote.push('\n');
            } else if !quote.is_empty() && !words.starts_with(fold::is_han) {
                quote.push(' ');
            }
            quote.push_str(words);
        }
        quote
    }

    /// The document's own words on one line, with no spaces beside Chinese: the form of a name.
    pub fn written(&self, span: &Span) -> String {
        let mut name = String::new();
        for word in self.quote(span).split_whitespace() {
            if !name.is_empty() && !name.ends_with(fold::is_han) && !word.starts_with(fold::is_han) {
                name.push(' ');
            }
            name.push_str(word);
        }
        name
    }

    pub fn regions(&self, span: &Span) -> Vec<Region> {
        let of_part = |(piece, range): (usize, Span)| {
            self.document.regions(self.pieces[piece].page, self.pieces[piece].block, range)
        };
        self.parts(span).flat_map(of_part).collect()
    }

    /// OCR's confidence in the least sure character of `span`, if it doubted any.
    pub fn doubt(&self, span: &Span) -> Option<f32> {
        let of_part = |(piece, range): (usize, Span)| {
            let doubtful = self.block(piece).doubtful.iter();
            doubtful.filter(move |(at, _)| (at.start as usize) < range.end && range.start < at.end as usize)
        };
        self.parts(span).flat_map(of_part).map(|(_, confidence)| *confidence).reduce(f32::min)
    }

    /// Whether all of `span` is a heading block, or bold or underlined in a block that is not so throughout.
    pub fn stands_out(&self, span: &Span) -> bool {
        self.parts(span).next().is_some_and(|(piece, range)| {
            let block = self.block(piece);
            let covers = |at: &std::ops::Range<u32>| {
                at.start as usize <= range.start && range.end <= at.end as usize + 1 && at.len() < 120
            };
            block.kind == BlockKind::Heading || block.emphasised.iter().take(64).any(covers)
        })
    }

    pub fn is_table_row(&self, offset: usize) -> bool {
        let next = self.pieces.partition_point(|piece| piece.start <= offset);
        next.checked_sub(1).is_some_and(|index| self.pieces[index].kind == BlockKind::TableRow)
    }
}

/// The length of the printable ASCII, with single spaces inside it, that `bytes` starts with.
fn plain_ascii_run(bytes: &[u8]) -> usize {
    let breaks = |pair: &[u8]| !(b' '..=b'~').contains(&pair[1]) | (pair[0] == b' ') & (pair[1] == b' ');
    let end = bytes.windows(2).position(breaks).map_or(bytes.len(), |index| index + 1);
    end - usize::from(bytes[end - 1] == b' ')
}

/// Whether `next` carries on the sentence that `before` broke off, as happens at the foot of a page.
fn runs_on(before: &Block, plain: &str, next: &Block, new_page: bool) -> bool {
    if before.kind == BlockKind::TableRow || next.kind == BlockKind::TableRow {
        return false;
    }
    let opening = next.text.trim_start();
    let (Some(last), Some(first)) = (plain.chars().next_back(), opening.chars().next()) else { return false };
    if ".。:;!?\n".contains(last) {
        return false;
    }
    let mut start = String::new();
    opening.chars().take(16).for_each(|letter| fold::push(letter, &mut start));
    let numbered = numbering::parse(&fold::phrase(&start)).is_some() || numbering::parse(&start).is_some();
    if first.is_ascii_lowercase() {
        return !numbered;
    }
    let is_prose = before.kind != BlockKind::Heading && next.kind != BlockKind::Heading && before.text.len() >= 70;
    if fold::is_han(first) || fold::is_han(last) {
        let is_entry = start.chars().take(9).any(|letter| letter == ':');
        return is_prose && !numbered && !is_entry && (new_page || last == ',' || last == '、');
    }
    is_prose && !numbered && (last.is_ascii_lowercase() || last == ',' || new_page && last.is_ascii_uppercase())
}
