//! Works out Word's automatic numbers, which are not in the text.

use std::collections::{HashMap, HashSet};

use super::numerals::numeral;
use super::styles::Format;
use super::xml::{Element, Xml};

const LEVELS: usize = 9;

#[derive(Default)]
pub struct Numbering<'a> {
    lists: HashMap<u32, Element<'a>>,
    definitions: HashMap<u32, Element<'a>>,
    /// Lists with one definition count on together.
    counters: HashMap<u32, [Option<u32>; LEVELS]>,
    begun: HashSet<(u32, usize)>,
}

fn at_level<'a>(parent: Element<'a>, name: &str, level: usize) -> Option<Element<'a>> {
    let is_it =
        |child: &Element| child.name() == name && child.attribute("ilvl").is_some_and(|own| own.parse() == Ok(level));
    parent.children().find(is_it)
}

impl<'a> Numbering<'a> {
    pub fn new(xml: Option<&'a Xml>) -> Self {
        let by_id = |name: &str, key: &str| {
            let elements =
                xml.into_iter().flat_map(|xml| xml.root().children()).filter(|element| element.name() == name);
            elements.filter_map(|element| Some((element.attribute(key)?.parse().ok()?, element))).collect()
        };
        Self { lists: by_id("num", "numId"), definitions: by_id("abstractNum", "abstractNumId"), ..Self::default() }
    }

    fn definition(&self, list: Element) -> Option<Element<'a>> {
        let own = *self.definitions.get(&list.number("abstractNumId")?)?;
        let Some(style) = own.value("numStyleLink") else { return Some(own) };
        let linked = self.definitions.values().filter(|other| other.value("styleLink").as_ref() == Some(&style));
        linked.min_by_key(|other| other.index).copied()
    }

    /// Counts a paragraph, and gives its number with the space that follows it.
    pub fn next(&mut self, format: &Format, style_id: Option<&str>) -> Option<String> {
        let list = *self.lists.get(&format.list)?;
        let definition = self.definition(list)?;
        let own = |level: usize| at_level(list, "lvlOverride", level);
        let rules =
            |level: usize| own(level).and_then(|own| own.child("lvl")).or_else(|| at_level(definition, "lvl", level));
        let restart = |level: usize| own(level)?.number("startOverride");
        let start = |level: usize| restart(level).or_else(|| rules(level)?.number("start")).unwrap_or(0);
        let of_style = || {
            (0..LEVELS).find(|level| {
                rules(*level).and_then(|rules| rules.value("pStyle")).as_deref() == style_id && style_id.is_some()
            })
        };
        let level = format.level.map(|level| level as usize).or_else(of_style).unwrap_or(0).min(LEVELS - 1);

        let counters = self.counters.entry(definition.index).or_default();
        if self.begun.insert((format.list, level)) && restart(level).is_some() {
            counters[level] = None;
        }
        counters[level] = Some(counters[level].map_or_else(|| start(level), |count| count.saturating_add(1)));
        for (other, counter) in counters.iter_mut().enumerate() {
            let restarts =
                || rules(other).and_then(|rules| rules.number("lvlRestart")).is_none_or(|after| level < after as usize);
            match counter {
                None if other < level => *counter = Some(start(other)),
                Some(_) if other > level && restarts() => *counter = None,
                _ => {}
            }
        }

        let current = rules(level)?;
        let mut label: String = current.value("lvlText")?.chars().take(100).collect();
        if number_format(current) == "bullet" {
            label = bullet(current, &label);
        }
        for (shown, count) in counters.iter().enumerate().take(level + 1) {
            let is_legal = current.child("isLgl").is_some_and(Element::is_on);
            let kind = rules(shown).filter(|_| !is_legal).map(number_format).unwrap_or_default();
            label = label.replace(&format!("%{}", shown + 1), &numeral(count.unwrap_or(1), &kind));
        }
        Some(if current.value("suff").as_deref() == Some("nothing") { label } else { label + " " })
    }
}

fn number_format(rules: Element) -> String {
    let formats = rules.descendants().filter(|element| element.name() == "numFmt");
    formats.last().and_then(|format| format.attribute("val")).unwrap_or_default().into_owned()
}

/// A bullet can be a tick box.
fn bullet(rules: Element, text: &str) -> String {
    let mut format = Format::default();
    rules.child("rPr").into_iter().for_each(|properties| format.apply_run_properties(properties));
    let translate = |character| match (format.symbols, character) {
        (Some(font), _) => font.translate(character),
        (None, 'o' | '\u{e000}'..='\u{f8ff}') => '•',
        (None, _) => character,
    };
    text.chars().map(translate).collect()
}
