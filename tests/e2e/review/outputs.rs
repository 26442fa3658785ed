//! What the reports and spreadsheets say.

use std::fs;
use std::io::Read;

use serde_json::{Value, json};

use super::REVIEW;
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
        assert!(fs::read(sandbox.path(&format!("out/highlighted/{file}"))).unwrap().starts_with(b"%PDF"));
    }
}

#[test]
fn contract_text_and_file_names_stay_text() {
    let sandbox = Sandbox::new();
    let text = "SALE AGREEMENT\n1. Payment\nThe Buyer shall pay <script>alert(1)</script> the price within 30 days after the invoice.\n";
    sandbox.write("in/=cmd()<img src=x>\"#.pdf", pdf::of_text(text));
    sandbox.write("in/设备.pdf", sample("equipment-purchase.pdf"));
    sandbox.run(REVIEW).exits(0);

    let html = sandbox.read("out/report.html");
    assert!(html.contains("&lt;script&gt;alert(1)") && !html.contains("<script>alert") && !html.contains("<img"));
    assert!(html.contains("%3Dcmd%28%29%3Cimg%20src%3Dx%3E%22%23.pdf") && !html.contains("://"));
    let csv = sandbox.read("out/summary.csv");
    assert!(csv.starts_with("\u{feff}file,status,") && csv.contains("\r\n\"'=cmd()") && csv.contains("\r\n设备.pdf,"));
    assert!(csv.contains(",'13050162770800002946,"), "an account would lose digits as a number");
    let mut workbook = zip::ZipArchive::new(fs::File::open(sandbox.path("out/summary.xlsx")).unwrap()).unwrap();
    for number in 1..=4 {
        let mut sheet = String::new();
        workbook.by_name(&format!("xl/worksheets/sheet{number}.xml")).unwrap().read_to_string(&mut sheet).unwrap();
        assert!(sheet.contains("=cmd()&lt;img") && !sheet.contains("<f>"), "sheet {number}");
        assert!(number > 1 || sheet.contains("设备.pdf"));
    }
}

#[test]
fn copies_are_grouped_and_an_amendment_is_linked_to_its_base() {
    let sandbox = Sandbox::new();
    let parties = "between Alder Pumps Inc. (the \"Supplier\") and Birch Water LLC (the \"Buyer\")";
    let base = format!(
        "SUPPLY AGREEMENT\nThis Supply Agreement is made on March 18, 2025 {parties}.\n\
         1. Payment\nThe Buyer shall pay each invoice within 30 days after the date of the invoice.\n"
    );
    let amendment = format!(
        "AMENDMENT NO. 1 TO SUPPLY AGREEMENT\nThis Amendment is made on June 2, 2025 {parties}.\n\
         The parties entered into the Supply Agreement dated March 18, 2025, and now wish to amend it.\n\
         1. Delivery\nThe delivery date is moved to October 1, 2025. All other terms remain in full force and effect.\n"
    );
    sandbox.write("in/amendment.pdf", pdf::of_text(&amendment));
    sandbox.write("in/base.pdf", pdf::of_text(&base));
    sandbox.write("in/base.txt", base.replace('\n', "\n\n"));
    sandbox.run(REVIEW).exits(0);
    let relations =
        Value::from_iter(sandbox.reviews("out").iter().map(|line| json!([line["amends"], line["copy_of"]])));
    assert_eq!(relations, json!([["base.pdf", null], [null, null], [null, "base.pdf"]]));
    assert!(sandbox.read("out/report.html").contains("Amends base.pdf"));
}
