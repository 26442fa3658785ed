//! One batch of contracts, and what an undisturbed run on one machine makes of it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::{Sandbox, pdf, sample};

pub const FILES: usize = 20;

static UNDISTURBED: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    write(&sandbox);
    sandbox.run(&["review", "in", "--out", "out"]).exits(0);
    let results = results(&sandbox, "out");
    assert_eq!(results.len(), FILES + 3);
    results
});

/// Into the folder `in`.
pub fn write(sandbox: &Sandbox) {
    (1..FILES).for_each(|number| sandbox.write(&format!("in/{number:02}.pdf"), pdf::contract(10 + number, 600)));
    sandbox.write("in/租赁.pdf", sample("office-lease.pdf"));
}

/// Byte for byte, in every output but the workbook, which holds the time at which it was made.
#[track_caller]
pub fn assert_undisturbed(sandbox: &Sandbox, out: &str) {
    let results = results(sandbox, out);
    assert_eq!(Vec::from_iter(results.keys()), Vec::from_iter(UNDISTURBED.keys()));
    for (name, bytes) in &results {
        assert!(*bytes == UNDISTURBED[name], "{name} differs");
    }
}

fn results(sandbox: &Sandbox, out: &str) -> BTreeMap<String, Vec<u8>> {
    let copies = std::fs::read_dir(sandbox.path(out).join("highlighted")).unwrap();
    let copies = copies.map(|entry| format!("highlighted/{}", entry.unwrap().file_name().display()));
    let names = copies.chain(["reviews.jsonl", "summary.csv", "report.html"].map(String::from));
    names.map(|name| (name.clone(), std::fs::read(sandbox.path(out).join(name)).unwrap())).collect()
}
