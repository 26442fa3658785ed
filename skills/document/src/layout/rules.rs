//! The straight lines on a page, and what they do to the text that they touch.

use super::runs::{Letter, Run};
use crate::geometry::upright;
use crate::model::BBox;

/// Pieces of a line that lie this close, in points, are one line.
const JOIN: f32 = 1.6;

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    /// The y of a horizontal rule, or the x of a vertical one.
    pub at: f32,
    pub from: f32,
    pub to: f32,
}

impl Rule {
    pub fn spans(&self, position: f32) -> bool {
        self.from <= position && position <= self.to
    }
}

/// Each list is sorted by `at`.
pub struct Rules {
    pub horizontal: Vec<Rule>,
    pub vertical: Vec<Rule>,
}

impl Rules {
    pub fn new(boxes: &[BBox], quarter_turns: u8) -> Self {
        let (mut horizontal, mut vertical) = (Vec::new(), Vec::new());
        for [x0, y0, x1, y1] in boxes.iter().map(|bbox| upright(*bbox, quarter_turns)) {
            if x1 - x0 >= y1 - y0 {
                horizontal.push(Rule { at: (y0 + y1) / 2.0, from: x0, to: x1 });
            } else {
                vertical.push(Rule { at: (x0 + x1) / 2.0, from: y0, to: y1 });
            }
        }
        Self { horizontal: joined(horizontal), vertical: joined(vertical) }
    }

    /// The horizontal rules between two heights, given as shares of the run's size from its top.
    fn crossing(&self, run: &Run, from: f32, to: f32) -> &[Rule] {
        let index = |share: f32| self.horizontal.partition_point(|rule| rule.at < run.top + share * run.size());
        self.horizontal.get(index(from)..index(to)).unwrap_or_default()
    }

    fn below(&self, run: &Run) -> &[Rule] {
        self.crossing(run, 0.76, 1.06)
    }

    /// Whether the gap between two runs is a blank to be filled in.
    pub fn underlines_gap(&self, before: &Run, after: &Run) -> bool {
        let is_blank = |rule: &Rule| rule.spans((before.x1 + after.x0) / 2.0) && !self.is_border(rule);
        self.below(before).iter().any(is_blank)
    }

    fn is_border(&self, rule: &Rule) -> bool {
        let start = self.vertical.partition_point(|side| side.at < rule.from - JOIN);
        let mut near = self.vertical[start..].iter().take_while(|side| side.at < rule.from + JOIN);
        near.any(|side| side.from - JOIN < rule.at && rule.at < side.to + JOIN)
    }

    /// Marks the letters that are underlined or struck out.
    pub fn decorate(&self, letters: &mut [Letter], runs: &[Run]) {
        for run in runs {
            let letters = &mut letters[run.letters.clone()];
            let touches = |rule: &&Rule| rule.from < run.x1 && rule.to > run.x0 && !self.is_border(rule);
            for rule in self.below(run).iter().filter(touches) {
                letters.iter_mut().for_each(|letter| letter.emphasised |= rule.spans(letter.centre()));
            }
            // A line that runs on far past the words is part of a drawing.
            let fits = |rule: &&Rule| rule.from > run.x0 - 4.0 * run.size() || rule.to < run.x1 + 4.0 * run.size();
            for rule in self.crossing(run, 0.36, 0.68).iter().filter(touches).filter(fits) {
                letters.iter_mut().for_each(|letter| letter.struck |= rule.spans(letter.centre()));
            }
        }
    }
}

fn joined(mut rules: Vec<Rule>) -> Vec<Rule> {
    rules.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut level = f32::MIN;
    for rule in &mut rules {
        if rule.at - level > JOIN {
            level = rule.at;
        }
        rule.at = level;
    }
    rules.sort_by(|a, b| a.at.total_cmp(&b.at).then(a.from.total_cmp(&b.from)));
    rules.dedup_by(|next, kept| {
        let continues = next.at == kept.at && next.from <= kept.to + JOIN;
        if continues {
            kept.to = kept.to.max(next.to);
        }
        continues
    });
    rules
}
