//! `report.html`: one file that loads nothing else. Every value is escaped by the template engine.

use std::io::Write;

use minijinja::value::Serde;
use minijinja::{Environment, context};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::Spool;
use super::record::page_ranges;

/// Past this many files a browser would crawl, so the page keeps only each file's findings.
const MAX_FILES_IN_FULL: u64 = 2000;
const UNSAFE_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn write_html(spool: &Spool, playbook: &str, to: &mut impl Write) -> anyhow::Result<()> {
    let mut templates = Environment::new();
    templates.add_template("opening.html", include_str!("templates/opening.html"))?;
    templates.add_template("contract.html", include_str!("templates/contract.html"))?;
    templates.add_filter("ranges", |pages: Vec<u32>| page_ranges(&pages));
    templates.add_filter("link", |path: &str| utf8_percent_encode(path, UNSAFE_IN_PATH).to_string());
    templates.add_filter("words", |name: &str| name.replace('_', " "));

    let totals = spool.totals();
    let mut findings =
        Vec::from_iter(totals.findings.iter().map(|((severity, rule, kind), files)| (severity, files, rule, kind)));
    findings.sort_by_key(|(severity, files, ..)| (**severity, std::cmp::Reverse(**files)));
    let in_full = totals.files <= MAX_FILES_IN_FULL;
    let playbook = playbook.rsplit('/').next();
    let opening = context! { totals => Serde(totals), findings => Serde(findings), playbook, in_full, style => include_str!("templates/report.css") };
    to.write_all(templates.get_template("opening.html")?.render(opening)?.as_bytes())?;

    let contract = templates.get_template("contract.html")?;
    for record in spool.records() {
        to.write_all(contract.render(context! { record => Serde(record?), in_full })?.as_bytes())?;
    }
    Ok(to.write_all(include_bytes!("templates/closing.html"))?)
}
