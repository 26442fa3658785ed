//! `review` on one machine.

mod inputs;
mod outputs;
mod reruns;

use serde_json::Value;

const REVIEW: &[&str] = &["review", "in", "--out", "out"];

/// Each line's file, and its error code or else whether it was reviewed or skipped.
fn verdicts(reviews: &[Value]) -> Vec<(&str, &str)> {
    let verdicts = reviews.iter().map(|review| {
        let verdict = if review["status"] == "skipped" {
            "skipped"
        } else {
            review["error"]["code"].as_str().unwrap_or("reviewed")
        };
        assert_eq!(review["status"] == "failed", !review["error"].is_null());
        (review["file"].as_str().unwrap(), verdict)
    });
    verdicts.collect()
}
