//! Playbooks and comparing, through the commands.

use serde_json::json;

use crate::harness::{Sandbox, pdf, sample};

const STRICT: &str =
    "extends: commercial\nrules:\n  slow_payment:\n    field: payment_due_days\n    at_most: 60\n    severity: high\n";

#[test]
fn a_shown_playbook_can_be_edited_checked_and_used() {
    let sandbox = Sandbox::new();
    let listed = sandbox.run(&["playbook", "list", "--json"]).exits(0).json();
    assert_eq!([&listed[0]["name"], &listed[1]["name"]], ["commercial", "due-diligence"]);
    sandbox.write("copy.yaml", sandbox.run(&["playbook", "show", "commercial"]).exits(0).stdout);
    sandbox.run(&["playbook", "check", "copy.yaml"]).exits(0).says("7 clause types");
    sandbox.write("typo.yaml", STRICT.replace("_days", "_day"));
    sandbox.run(&["playbook", "check", "typo.yaml"]).exits(2).says("line 4").says("Did you mean `payment_due_days`?");

    sandbox.write("strict.yaml", STRICT);
    sandbox.write("whole.yaml", sandbox.run(&["playbook", "show", "strict.yaml"]).exits(0).stdout);
    sandbox.write("in/slow.pdf", pdf::contract(90, 0));
    sandbox.run(&["review", "in", "--playbook", "whole.yaml"]).exits(0);
    let review = &sandbox.reviews("out")[0];
    let finding =
        review["findings"].as_array().unwrap().iter().find(|finding| finding["rule"] == "slow_payment").unwrap();
    assert_eq!((&review["status"], &finding["regions"][0]["page"]), (&json!("review_required"), &json!(1)));
}

#[test]
fn compare_marks_the_change_that_breaks_a_rule() {
    let sandbox = Sandbox::new();
    sandbox.write("strict.yaml", STRICT);
    sandbox.write("old.pdf", pdf::contract(45, 0));
    sandbox.write("new.pdf", pdf::contract(90, 0));
    let compare =
        |more: &[&str]| sandbox.run(&[&["compare", "old.pdf", "new.pdf", "--playbook", "strict.yaml"], more].concat());
    compare(&[]).exits(0).says("breaks: slow_payment").says("payment_due_days: 45 -> 90");
    assert!(sandbox.read("redline.html").contains("<ins>90"));
    assert_eq!(compare(&["--json"]).exits(0).json()["changes"].as_array().unwrap().len(), 1);
    compare(&["--out", "strict.yaml"]).exits(2).says("would be lost");

    sandbox.write("cut.pdf", b"%PDF-1.7 and no more");
    sandbox.run(&["compare", "old.pdf", "cut.pdf"]).exits(1).says("DOCUMENT_CORRUPT");
}

#[test]
fn a_pdf_and_its_word_file_are_the_same_contract() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pdf", sample("software-development.pdf"));
    sandbox.write("a.docx", sample("software-development.docx"));
    let result = sandbox.run(&["compare", "a.pdf", "a.docx", "--json"]).exits(0).json();
    assert_eq!((&result["changes"], &result["fields"]), (&json!([]), &json!([])));
}

#[test]
fn a_correction_is_learnt_and_scored() {
    let sandbox = Sandbox::new();
    let (payment, parking) =
        ("Buyer shall pay each invoice within 30 days.", "Visitors shall pay a parking fee at the gate.");
    sandbox.write(
        "set/a.txt",
        format!("SUPPLY AGREEMENT\n\n1. {payment}\n\n2. Supplier shall deliver the goods.\n\n3. {parking}\n"),
    );
    let labels = json!({"file": "a.txt", "wrong": {"payment": [parking]}, "missed": {"payment": [payment]}, "fields": {"payment_due_days": [30]}});
    sandbox.write("set/labels.jsonl", labels.to_string());
    let score = |playbook| sandbox.run(&["playbook", "eval", playbook, "set/labels.jsonl", "--json"]).exits(0).json();
    let before = score("commercial");
    assert_eq!([&before["clauses"]["payment"]["still_wrong"], &before["fields"]["payment_due_days"]["right"]], [1, 1]);

    sandbox
        .run(&["playbook", "train", "commercial", "set/labels.jsonl", "--out", "ours.model"])
        .exits(0)
        .says("models: [ours.model]");
    sandbox.write("ours.yaml", "extends: commercial\nmodels: [ours.model]\n");
    let after = &score("ours.yaml")["clauses"]["payment"];
    assert_eq!([&after["still_wrong"], &after["quotes_covered"]], [0, 1]);
}
