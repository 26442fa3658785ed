use skillmesh_sdk::{Call, Failure, Skill};

use crate::characters::{decode, is_wide, needs_space};
use crate::draft::{Draft, Style};
use crate::layout::kind::marker_length;
use crate::model::{Block, Document};
use crate::reading::{OneFile, Reading};

/// The widths, in columns, at which editors and mail programs break lines.
const WRAPPED: std::ops::RangeInclusive<usize> = 56..=100;

pub struct TextParse;

impl Skill for TextParse {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = OneFile;
    type Output = Reading;

    fn run(input: OneFile, call: &mut Call) -> Result<Reading, Failure> {
        let blocks = blocks(&decode(&call.read(&input.file)?));
        Reading::store(&Document::unpaged(blocks), Vec::new(), call)
    }
}

fn blocks(text: &str) -> Vec<Block> {
    let (mut draft, mut blocks, mut previous) = (Draft::<()>::new(), Vec::new(), "");
    for line in text.lines().flat_map(|line| line.trim_end_matches('\r').split(['\r', '\u{c}', '\u{2028}'])) {
        let line = line.trim();
        match line.chars().next().filter(|_| continues(previous, line)) {
            Some(first) if needs_space(previous, first) => draft.push_made(" ", Style::default()),
            Some(_) => {}
            None => blocks.extend(draft.finish(false).map(|traced| traced.block)),
        }
        draft.push_made(line, Style::default());
        previous = line;
    }
    blocks.extend(draft.finish(false).map(|traced| traced.block));
    blocks
}

/// Whether `previous` was broken only because it had grown too long.
fn continues(previous: &str, line: &str) -> bool {
    let width: usize = previous.chars().map(|character| 1 + usize::from(is_wide(character))).sum();
    let is_finished = previous.ends_with(['.', ';', ':', '。', '；', '：', '!', '?']);
    let breaks_off = previous.ends_with(|last: char| last.is_lowercase() || last == ',');
    let starts_anew =
        marker_length(line).is_some() && !breaks_off || line.chars().take(10).any(|letter| letter == '：');
    let is_mid_sentence = breaks_off && line.starts_with(char::is_lowercase) && marker_length(line).is_none();
    is_mid_sentence || WRAPPED.contains(&width) && !is_finished && !starts_anew
}

#[cfg(test)]
mod tests;
