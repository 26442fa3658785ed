use std::fs;

use super::format::Severity;
use super::{BUILT_IN, Playbook, load};

#[test]
fn built_in_playbooks_and_manifests_are_sound() {
    let types: Vec<_> =
        BUILT_IN.iter().map(|(name, _)| Playbook::parse(&load(name).unwrap()).unwrap().types.len()).collect();
    assert_eq!(types, [7, 41]);
    for skill in crate::skills() {
        let manifest = skillmesh_sdk::Manifest::from_yaml(skill.manifest).unwrap();
        assert!(manifest.input.compile().is_ok() && manifest.output.compile().is_ok(), "{}", manifest.id);
    }
}

#[test]
fn a_mistake_is_given_with_its_line_and_fix() {
    for (rule, expected) in [
        ("require_clause: paymnet", "line 4: `paymnet` is not a clause type. Did you mean `payment`?"),
        ("requires_clause: payment", "Did you mean `require_clause`?"),
        ("require_field: acount", "line 4: `acount` is not a field."),
        ("severity: high", "line 3: `ours` tests nothing"),
        ("field: payment_due_days", "line 3: `field` goes together with `at_most`"),
        ("field: late_interest\n    at_most: 5", "line 5: this limit cannot be compared with `late_interest`"),
        (
            "check: open_choices\n    when: { kind: [leese] }",
            "line 5: `leese` is not a kind of document. Did you mean `lease`?",
        ),
        ("forbid_wording: [a + ]", "line 4: `a +` has an empty part"),
    ] {
        let error =
            Playbook::parse(&format!("extends: commercial\nrules:\n  ours:\n    {rule}\n")).err().unwrap().to_string();
        assert!(error.contains(expected) && error.contains("line"), "{error}");
    }
    assert!(load("comercial").unwrap_err().to_string().contains("Did you mean `commercial`?"));
}

#[test]
fn a_chain_of_files_loads_as_one_text() {
    let folder = tempfile::tempdir().unwrap();
    let write =
        |name: &str, text: &str| fs::write(folder.path().join(name), text).map(|()| folder.path().join(name)).unwrap();
    write("firm.yaml", "\u{feff}extends: commercial\r\nrules:\r\n  bank_account: { severity: high }\r\n");
    let team = write("team.yaml", "extends: firm.yaml\nrules:\n  late_interest: { off: true }\n");
    let text = load(team.to_str().unwrap()).unwrap();
    let circle = write("circle.yaml", "extends: circle.yaml");
    assert!(load(circle.to_str().unwrap()).unwrap_err().to_string().contains("circle"));
    drop(folder);

    let rules = Playbook::parse(&text).unwrap().source.rules;
    assert_eq!(
        (rules["bank_account"].severity, rules["bank_account"].require_field.as_deref()),
        (Some(Severity::High), Some("bank_account"))
    );
    assert!(!rules.contains_key("late_interest"));
}

#[test]
fn a_playbook_that_was_sent_in_reads_no_files() {
    let existing = concat!(env!("CARGO_MANIFEST_DIR"), "/playbooks/commercial.yaml");
    assert!(load(existing).is_ok());
    for text in [format!("extends: {existing}"), format!("extends: commercial\nmodels: [{existing}]")] {
        assert!(Playbook::parse(&text).is_err(), "{text}");
    }
}
