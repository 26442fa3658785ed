use serde_json::{Value, json};

use super::TableExport;
use crate::docx::package::Package;
use crate::docx::samples::{docx, paragraph, table};
use crate::docx_parse::DocxParse;
use crate::testing::Bench;

fn export(bench: &Bench, body: &str) -> Value {
    let document = bench.put(&bench.parse::<DocxParse>(&docx(body, &[])).encode().unwrap());
    bench.run::<TableExport>(json!({"document": document})).unwrap()
}

#[test]
fn each_table_is_a_sheet_of_text_with_its_merged_cells() {
    let span = r#"<w:gridSpan w:val="2"/>"#;
    let first = table(&[&[("", "=1+1"), ("", "0508027109200043617"), ("", "泵")], &[(span, "Total"), ("", "9")]]);
    let bench = Bench::new();
    let output = export(&bench, &(first + &paragraph("", "Between") + &table(&[&[("", "a"), ("", "b")]])));
    assert_eq!(output["tables"], 2);
    let mut workbook = Package::open(&bench.path(&output["file"])).unwrap();
    let [strings, sheet] =
        ["xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"].map(|name| workbook.xml(name).unwrap().unwrap());
    let strings: Vec<&str> =
        strings.root().descendants().filter(|element| element.name() == "t").map(|text| text.text()).collect();
    let cells = sheet.root().descendants().filter(|element| element.name() == "c").filter_map(|cell| {
        let index: usize = cell.child("v")?.text().parse().unwrap();
        Some(format!("{} {} {}", cell.attribute("r")?, cell.attribute("t")?, strings[index]))
    });
    assert_eq!(cells.collect::<Vec<_>>(), ["A1 s =1+1", "B1 s 0508027109200043617", "C1 s 泵", "A2 s Total", "C2 s 9"]);
}

#[test]
fn a_document_without_tables_gives_no_workbook() {
    assert_eq!(export(&Bench::new(), &paragraph("", "Text")), json!({"file": null, "tables": 0, "unread_pages": []}));
}
