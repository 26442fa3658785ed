//! The manual against the code.

use std::fs;

use crate::harness::repository;

#[test]
fn every_error_code_has_its_entry_and_no_other_does() {
    let source = fs::read_to_string(repository().join("skills/sdk/src/outcome.rs")).unwrap();
    let variants = source
        .split_once("pub enum ErrorCode {")
        .unwrap()
        .1
        .lines()
        .map(str::trim)
        .take_while(|line| !line.starts_with("///"));
    let shout =
        |letter: char| if letter.is_uppercase() { format!("_{letter}") } else { letter.to_uppercase().to_string() };
    let codes = Vec::from_iter(
        variants
            .filter_map(|line| line.strip_suffix(','))
            .map(|name| name.chars().map(shout).collect::<String>()[1..].to_owned()),
    );
    let manual = fs::read_to_string(repository().join("docs/errors.md")).unwrap();
    let entries = Vec::from_iter(manual.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0)));
    assert!(codes.len() > 10);
    assert_eq!(entries, codes);
}
