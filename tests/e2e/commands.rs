//! `run`, and the settings that every command takes.

use serde_json::json;

use crate::harness::{Ran, Sandbox, pdf};

#[test]
fn run_takes_files_by_path_and_chains_by_handle() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["run", "echo@1", "--input", r#"{"a": [1]}"#]).exits(0).json()["data"], json!({"a": [1]}));
    sandbox.write("a.pdf", pdf::contract(30, 0));
    let parsed = sandbox.run(&["run", "pdf-parse", "--input", r#"{"file": "a.pdf"}"#]).exits(0).json();
    sandbox.write("input.json", json!({"document": parsed["data"]["document"]}).to_string());
    sandbox.run(&["run", "clause-locate", "--input", "@input.json"]).exits(0).says("pay each invoice by wire transfer");

    let refused = sandbox.run(&["run", "pdf-parse", "--input", "{}"]).exits(1).json();
    assert_eq!((&refused["status"], &refused["error"]["code"]), (&json!("permanent_failure"), &json!("INVALID_INPUT")));
    sandbox.run(&["run", "ecko", "--input", "{}"]).exits(2).says("Did you mean `echo`?");
    sandbox.run(&["run", "echo@2", "--input", "{}"]).exits(2).says("no version 2");
    sandbox.run(&["run", "echo", "--input", "{a"]).exits(2).says("not JSON");
}

#[test]
fn settings_are_layered_and_mistakes_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.pdf", [pdf::contract(30, 0), vec![b' '; 1 << 20]].concat());
    sandbox.write("s.toml", "\u{feff}max_file_mb = 1\r\n");
    let command = || sandbox.command(&["review", "in", "--config", "s.toml"]);
    Ran::of(&mut command()).exits(1).says("FILE_TOO_LARGE");
    Ran::of(command().env("SKILLMESH_MAX_FILE_MB", "2")).exits(0);
    Ran::of(command().env("SKILLMESH_MAX_FILE_MB", "2").args(["--max-file-mb", "1"])).exits(1);
    Ran::of(command().env("SKILLMESH_MAX_FILES_MB", "2")).exits(1).says("Did you mean SKILLMESH_MAX_FILE_MB?");
    for (settings, complaint) in [
        ("max_fil_mb = 1", "Did you mean `max_file_mb`?"),
        ("\ntoken = \"secret", "line 2: "),
        ("slots = 0", "`slots` must be above 0"),
        ("slots = \"many\"", "slots"),
        ("[skills.pdf-pars]\nmemory_mb = 9", "Did you mean `pdf-parse`?"),
    ] {
        sandbox.write("s.toml", settings);
        Ran::of(&mut command()).exits(2).says(complaint);
    }
}
