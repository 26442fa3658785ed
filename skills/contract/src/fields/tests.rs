use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::profile::Stage;
use super::rank::Field;
use crate::testing::{SALE, playbook, review};

#[derive(Deserialize)]
struct Case {
    text: String,
    /// The main value of each field, or null where there must be none.
    #[serde(flatten)]
    fields: BTreeMap<String, Value>,
}

const CHINESE: &str = "采购合同\n买方（甲方）：青禾食品有限公司\n卖方（乙方）：远帆包装有限公司\n";
const ENGLISH: &str = "SERVICES AGREEMENT\nThis Agreement is between Alder Labs, Inc. (\"Provider\") and Birch Foods LLC (\"Customer\").\n";

fn fields(text: &str) -> Vec<Field> {
    review(text, &playbook("commercial")).extracted.fields
}

fn field(text: &str, name: &str) -> Field {
    fields(text).into_iter().find(|field| field.name == name).unwrap()
}

fn check(cases: &str, opening: &str) {
    let (playbook, mut wrong) = (playbook("commercial"), Vec::new());
    let cases = serde_saphyr::from_str::<Vec<Case>>(cases).unwrap();
    for case in &cases {
        let text = case.text.strip_prefix('=').map_or_else(|| format!("{opening}{}", case.text), str::to_owned);
        let fields = review(&text, &playbook).extracted.fields;
        for (name, expected) in &case.fields {
            let found = fields.iter().find(|field| field.name == *name).map_or(&Value::Null, |field| &field.value);
            if found != expected {
                wrong.push(format!("{name} is {found}, not {expected}, in: {}", case.text));
            }
        }
    }
    let values: usize = cases.iter().map(|case| case.fields.len()).sum();
    assert!(wrong.is_empty(), "{} of {values} are wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn chinese_values() {
    check(include_str!("cases_zh.yaml"), CHINESE);
}

#[test]
fn english_values() {
    check(include_str!("cases_en.yaml"), ENGLISH);
}

#[test]
fn a_digit_that_ocr_doubted_is_never_confirmed() {
    for (name, sure, doubted) in [
        ("contract_amount", "合同总价为人民币860,000元。", "合同总价为人民币8^6^0,000元。"),
        ("bank_account", "乙方收款账号：6222020200112233", "乙方收款账号：62220202001^1^2233"),
    ] {
        assert!(field(&format!("{CHINESE}{sure}"), name).confirmed, "{name}");
        assert!(!field(&format!("{CHINESE}{doubted}"), name).confirmed, "{name}");
    }
}

#[test]
fn a_value_that_fails_its_format_check_is_unconfirmed() {
    let iban = |number| {
        field(&format!("{ENGLISH}Customer shall pay to the account of Provider, IBAN {number}."), "bank_account")
    };
    assert!(iban("DE89 3704 0044 0532 0130 00").confirmed);
    assert!(!iban("DE88 3704 0044 0532 0130 00").confirmed);
    assert!(!field(&format!("{ENGLISH}This Agreement is effective as of 01/02/2024."), "effective_date").confirmed);
}

#[test]
fn parties_have_labels_roles_and_sides() {
    let text = "购销合同\n甲方：远帆包装有限公司\n乙方：青禾食品有限公司\n1、乙方应在收货后30个工作日内向甲方支付货款。\n2、甲方迟延交货的，应向乙方支付违约金5000元。";
    let party = field(text, "party");
    assert_eq!((&party.details["label"], &party.details["side"]), (&json!("甲方"), &json!("payee")));
    let (due, penalty) = (field(text, "payment_due_days").details, field(text, "penalty").details);
    assert_eq!([&due["trigger"], &due["working_days"]], [&json!("收货后"), &json!(true)]);
    assert_eq!([&due["payer"], &due["payee"]], ["青禾食品有限公司", "远帆包装有限公司"]);
    assert_eq!([&penalty["owed_by"], &penalty["owed_to"]], ["远帆包装有限公司", "青禾食品有限公司"]);

    let supplier = field(SALE, "party");
    assert_eq!(
        [&supplier.value, &supplier.details["label"], &supplier.details["role"]],
        ["Alder Tools Ltd.", "Supplier", "seller"]
    );
}

#[test]
fn deadlines_are_derived_and_say_so() {
    let text = format!(
        "{ENGLISH}1. Term. This Agreement is effective as of March 1, 2024 and continues for an initial term of two (2) years. It shall \
         automatically renew for successive one (1) year terms unless a party gives notice at least sixty (60) days before the end of the term."
    );
    for (name, value) in [("expiration_date", "2026-02-28"), ("renewal_notice_deadline", "2025-12-30")] {
        let derived = field(&text, name);
        assert_eq!((derived.value, &derived.details["derived"]), (json!(value), &json!(true)));
    }
    assert_eq!(field(&text, "renewal_term").details["automatic"], true);
}

#[test]
fn kind_and_stage_are_told_from_evidence() {
    let lease = "房屋租赁合同（示范文本）\n出租人：\n承租人：\n第一条 承租人应按月支付租金。";
    for (text, kind, stage) in [
        (SALE.to_owned(), "sale", None),
        (format!("DRAFT\n{SALE}"), "sale", Some(Stage::Draft)),
        (format!("{SALE}\nBy: /s/ Ada Quill"), "sale", Some(Stage::Signed)),
        (lease.to_owned(), "lease", Some(Stage::Template)),
        (
            "Minutes of the meeting\nThe committee met at noon and looked at the plans for the new garden.".to_owned(),
            "not_a_contract",
            None,
        ),
    ] {
        let profile = review(&text, &playbook("commercial")).extracted.profile;
        assert_eq!((profile.kind.as_str(), profile.stage), (kind, stage), "{text}");
    }
}
