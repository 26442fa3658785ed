use serde_json::json;

use super::ChangeKind::{Added, Changed, Moved, Removed, Renumbered, Unchanged};
use super::words::Edit;
use super::{Comparison, compare, redline};
use crate::playbook::Playbook;
use crate::reading::Language;
use crate::testing::{SALE, reading};

fn compared(old: &str, new: &str) -> Comparison {
    let playbook =
        Playbook::parse("extends: commercial\nrules: { slow: { field: payment_due_days, at_most: 60 } }").unwrap();
    let mut comparison = compare(&reading(old), &reading(new), &playbook);
    comparison.changes.retain(|change| change.kind != Unchanged);
    comparison
}

#[test]
fn changed_words_values_and_broken_rules_are_shown() {
    let comparison = compared(SALE, &SALE.replace("thirty (30)", "ninety (90)"));
    let [change] = &comparison.changes[..] else { panic!("{:?}", comparison.changes) };
    let edited: Vec<_> = change
        .edits
        .iter()
        .filter(|edit| !matches!(edit, Edit::Keep(_)))
        .map(|edit| json!(edit)["text"].clone())
        .collect();
    assert_eq!(
        (change.kind, json!(edited), &change.breaks[..]),
        (Changed, json!(["thirty ", "ninety ", "30", "90"]), &["slow".to_owned()][..])
    );
    assert_eq!(json!(comparison.fields), json!([{ "name": "payment_due_days", "old": [30], "new": [90] }]));
}

#[test]
fn moved_renumbered_added_and_removed_clauses_are_told_apart() {
    let mut lines: Vec<&str> = SALE.lines().collect();
    lines.remove(4);
    let goods = lines.remove(2);
    lines.extend([goods, "8. Notices. Notices must be in writing."]);
    let comparison = compared(SALE, &lines.join("\n").replace("4. Liability", "3. Liability"));
    let kinds: Vec<_> = comparison.changes.iter().map(|change| change.kind).collect();
    assert_eq!(kinds, [Removed, Renumbered, Moved, Added]);
    assert_eq!(comparison.changes[0].breaks, ["late_interest"]);
}

#[test]
fn another_format_is_no_change() {
    let old = "采购合同\n甲方向乙方采购纸箱。\n乙方负责送货，运费自理。\n货到付款。";
    let new = "[margin]第 1 页\n采 购 合 同\n甲方向乙方采购纸箱。乙方负责送货,运费自理。\n---\n货到付款。";
    assert_eq!(compared(old, new).changes.len(), 0);
    assert_eq!(
        compared(old, &new.replace("自理", "另计")).changes.iter().filter(|change| change.kind == Changed).count(),
        1
    );
}

#[test]
fn the_page_keeps_text_as_text_and_admits_unread_pages() {
    let comparison = compared(SALE, &format!("{}\n---\n[unread]", SALE.replace("tools", "<script>")));
    let page = redline::page(&comparison, [Some("<b>.pdf".to_owned()), None], Language::En).unwrap();
    assert!(
        page.contains("<del>tools </del><ins>&lt;script&gt; </ins>") && page.contains("were not compared: 2"),
        "{page}"
    );
    assert!(!page.contains("<script>") && !page.contains("<b>.pdf"));
}
