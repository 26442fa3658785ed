//! Small documents for tests.

use skillmesh_document::model::{Block, BlockKind, Document, Line, Page, Source};

use crate::clause_extract::{Extracted, extract};
use crate::clause_locate::{Clause, clauses, locate};
use crate::gap_check::{Verdict, check};
use crate::playbook::Playbook;
use crate::reading::Reading;

/// A line is a block, and a table row if it has a tab. `---` starts a page, `[unread]` marks one, `[margin]` starts a
/// header or footer, `~a~` is struck out and `^a^` is doubted by OCR.
pub fn document(text: &str) -> Document {
    let page = |(text, number): (&str, u32)| Page {
        number,
        source: if text.contains("[unread]") { Source::Unread } else { Source::Text },
        blocks: text.lines().filter(|line| !line.is_empty() && *line != "[unread]").zip(0..).map(block).collect(),
        ..Page::default()
    };
    Document { paged: true, pages: text.split("\n---\n").zip(1..).map(page).collect(), ..Document::default() }
}

fn block((line, row): (&str, u16)) -> Block {
    let kind = if line.contains('\t') { BlockKind::TableRow } else { BlockKind::Paragraph };
    let (line, kind) = line.strip_prefix("[margin]").map_or((line, kind), |rest| (rest, BlockKind::Footer));
    let (mut block, mut opened) = (Block { kind, ..Block::default() }, None);
    for letter in line.chars() {
        let at = block.text.len() as u32;
        match (letter, opened) {
            ('~' | '^', None) => opened = Some(at),
            ('~', Some(start)) => (_, opened) = (block.struck.push(start..at), None),
            ('^', Some(start)) => (_, opened) = (block.doubtful.push((start..at, 0.9)), None),
            _ => block.text.push(letter),
        }
    }
    let (top, count) = (f32::from(row) * 20.0, block.text.chars().count());
    let starts = (0..count).map(|index| (index * 255 / count) as u8).collect();
    block.lines =
        vec![Line { range: 0..block.text.len() as u32, bbox: [0.0, top, 500.0, top + 12.0], starts, quarter_turns: 0 }];
    block
}

pub fn reading(text: &str) -> Reading {
    Reading::new(document(text))
}

pub fn playbook(name: &str) -> Playbook {
    Playbook::parse(&format!("extends: {name}")).unwrap()
}

pub struct Review {
    pub clauses: Vec<Clause>,
    pub extracted: Extracted,
    pub verdict: Verdict,
}

pub fn review(text: &str, playbook: &Playbook) -> Review {
    let reading = reading(text);
    let (places, extracted) = (locate(&reading, playbook), extract(&reading, playbook));
    Review { clauses: clauses(&reading, &places), verdict: check(&reading, playbook, &places, &extracted), extracted }
}

impl Review {
    /// The text of every clause of one type.
    pub fn text_of(&self, kind: &str) -> String {
        self.clauses
            .iter()
            .filter(|clause| clause.kind == kind)
            .map(|clause| clause.text.as_str())
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The kind of each finding of one rule.
    pub fn kinds_of(&self, rule: &str) -> Vec<crate::gap_check::Kind> {
        self.verdict.findings.iter().filter(|finding| finding.rule == rule).map(|finding| finding.kind).collect()
    }
}

pub const SALE: &str = "SUPPLY AGREEMENT
This Supply Agreement is made on March 3, 2025 between Alder Tools Ltd. (\"Supplier\") and Birch Retail, Inc. (\"Buyer\").
1. Goods. Supplier shall deliver the tools listed in each order to the dock of Buyer.
2. Payment. Buyer shall pay each invoice within thirty (30) days of receipt by wire transfer to Supplier's account no. 12345678.
3. Late Payment. Overdue amounts bear interest at 1% per month.
4. Liability. Neither party shall be liable for indirect or consequential damages.
5. Termination. Either party may terminate this Agreement if the other is in material breach.
6. Governing Law. This Agreement is governed by the laws of the State of Ohio.
7. Disputes. The parties submit to the exclusive jurisdiction of the courts of Franklin County, Ohio.";
