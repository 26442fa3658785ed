//! `review` on one machine.

use serde_json::json;

use crate::harness::{Sandbox, pdf, sample};

#[test]
fn reviews_a_folder_in_both_languages() {
    let sandbox = Sandbox::new();
    sandbox.write("in/2024/pumps.pdf", pdf::contract(45, 0));
    sandbox.write("in/设备.PDF", sample("equipment-purchase.pdf"));
    sandbox.run(&["review", "in", "--out", "out"]).exits(0).says("2 files");

    let reviews = sandbox.reviews("out");
    for (review, file, language, rate) in
        [(&reviews[0], "2024/pumps.pdf", "en", "1.5%/month"), (&reviews[1], "设备.PDF", "zh", "0.03%/day")]
    {
        assert_eq!(
            (&review["file"], &review["language"], &review["error"]),
            (&json!(file), &json!(language), &json!(null))
        );
        let interest =
            review["fields"].as_array().unwrap().iter().find(|field| field["name"] == "late_interest").unwrap();
        assert_eq!(interest["value"], rate);
        assert_eq!(review["highlighted"], format!("highlighted/{file}"));
        assert!(std::fs::read(sandbox.path(&format!("out/highlighted/{file}"))).unwrap().starts_with(b"%PDF"));
    }
    let outcome = sandbox.run(&["run", "echo", "--input", r#"{"a": 1}"#]).exits(0).json();
    assert_eq!(outcome["data"], json!({"a": 1}));
}
