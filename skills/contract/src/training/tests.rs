use base64::prelude::*;
use serde_json::{Value, json};

use super::evaluate::Score;
use super::{Example, Labels, train};
use crate::playbook::Playbook;
use crate::testing::{SALE, reading, review};

const BASE: &str = "extends: commercial\nclauses: { recall: { examples: [placeholder] } }";
const RECALLS: [&str; 6] = [
    "Supplier shall withdraw unsafe batches from every shop at its own cost.",
    "Unsafe batches must be withdrawn by Supplier within two days.",
    "If a batch is unsafe, Supplier will withdraw it and tell the shops.",
    "Buyer may order Supplier to withdraw any unsafe batch from sale.",
    "On learning that batches are unsafe, Supplier shall withdraw them.",
    "Supplier must at once withdraw from the shops all unsafe batches.",
];

fn example(text: &str, mut labels: Value) -> Example {
    labels["file"] = json!("a.pdf");
    Example { reading: reading(text), labels: Labels::parse("labels", &labels.to_string()).unwrap().remove(0) }
}

fn trained(examples: &[Example]) -> Playbook {
    let model = train(&Playbook::parse(BASE).unwrap(), examples).unwrap().model;
    Playbook::parse(&format!("{BASE}\nmodels: ['base64:{}']", BASE64_STANDARD.encode(model))).unwrap()
}

#[test]
fn a_type_is_learnt_and_found_in_a_contract_that_was_not_taught() {
    let labelled =
        |recall: &&str| example(&format!("{SALE}\n8. {recall}"), json!({ "clauses": { "recall": [recall] } }));
    let examples: Vec<Example> = RECALLS.iter().map(labelled).collect();
    let playbook = trained(&examples[..5]);
    assert_eq!(
        review(&format!("{SALE}\n8. {}", RECALLS[5]), &playbook).text_of("recall"),
        format!("8. {}", RECALLS[5])
    );
    assert_eq!(review(SALE, &playbook).text_of("recall"), "");

    let base = Playbook::parse(BASE).unwrap();
    assert_eq!(train(&base, &examples).unwrap().model, train(&base, &examples).unwrap().model);
    for (playbook, found) in [(&base, 0), (&playbook, 1)] {
        let mut score = Score::default();
        score.add(playbook, &examples[5]);
        assert_eq!((score.clauses["recall"].labelled, score.clauses["recall"].found), (1, found));
    }
}

#[test]
fn a_correction_strikes_a_passage_and_keeps_the_rest() {
    let wrong = "Visitors shall pay a parking fee at the gate.";
    let text = format!("{SALE}\n8. {wrong}");
    assert!(review(&text, &Playbook::parse(BASE).unwrap()).text_of("payment").contains("parking"));
    let payment =
        review(&text, &trained(&[example(&text, json!({ "wrong": { "payment": [wrong] } }))])).text_of("payment");
    assert!(!payment.contains("parking") && payment.contains("each invoice"), "{payment}");
}

#[test]
fn confidence_falls_for_a_field_that_is_often_wrong() {
    let examples: Vec<Example> =
        (0..10).map(|_| example(SALE, json!({ "fields": { "payment_due_days": [45] } }))).collect();
    let is_confirmed = |playbook: &Playbook| {
        review(SALE, playbook).extracted.fields.iter().any(|f| f.name == "payment_due_days" && f.confirmed)
    };
    assert!(is_confirmed(&Playbook::parse(BASE).unwrap()) && !is_confirmed(&trained(&examples)));
}

#[test]
fn bad_labels_are_refused_with_their_line() {
    let error = Labels::parse(
        "labels.jsonl",
        "{\"file\": \"a.pdf\", \"fields\": {\"party\": []}}\n\n{\"file\": \"b.pdf\", \"clause\": {}}",
    )
    .unwrap_err();
    assert!(error.to_string().contains("Line 3 of labels.jsonl labels nothing"), "{error}");
    let lost = [example(SALE, json!({ "clauses": { "recall": ["These words are nowhere in the contract."] } }))];
    assert!(train(&Playbook::parse(BASE).unwrap(), &lost).is_err());
}
