use serde_json::json;

use super::{Relation, Summary, relate};
use crate::testing::{SALE, playbook, review};

fn summaries(texts: &[&str]) -> Vec<Summary> {
    let playbook = playbook("commercial");
    texts.iter().map(|text| Summary::of(&json!(review(text, &playbook).extracted)).unwrap()).collect()
}

#[test]
fn copies_are_grouped_but_other_contracts_on_the_same_form_are_not() {
    let texts = [SALE, &SALE.replace(". ", ".\n"), &SALE.replace("dock", "clock"), &SALE.replace("Birch", "Cedar")];
    let found: Vec<_> =
        relate(&summaries(&texts)).iter().map(|relation| (relation.copy_of, relation.same_words)).collect();
    assert_eq!(found, [(None, false), (Some(0), true), (Some(0), false), (None, false)]);
}

#[test]
fn an_amendment_is_linked_to_its_base_alone() {
    let amendment = "FIRST AMENDMENT\nThis First Amendment is made on May 5, 2025 between Alder Tools Ltd. (\"Supplier\") and Birch Retail, Inc. (\"Buyer\").\n\
        The parties entered into a Supply Agreement dated March 3, 2025, and now agree that the dock shall be the north dock.";
    let other = SALE.replace("March 3", "April 9");
    let amends = |texts: &[&str]| relate(&summaries(texts))[0].amends;
    assert_eq!((amends(&[amendment, &other, SALE]), amends(&[amendment, &other])), (Some(2), None));

    let base =
        "纸箱采购合同\n合同编号：QH-2024-07\n甲方：青禾食品有限公司\n乙方：远帆包装有限公司\n乙方向甲方供应纸箱。";
    let supplement = "补充协议\n甲方：青禾食品有限公司\n乙方：远帆包装有限公司\n双方签订了编号为QH-2024-07的采购合同，现将交货地点改为二号仓库。";
    assert_eq!(amends(&[supplement, &base.replace("-07", "-08"), base]), Some(2));
}

#[test]
fn a_hundred_thousand_contracts_on_one_form_stay_apart() {
    let first = summaries(&[SALE]).remove(0);
    let vary = |number: u64| {
        let mut summary = Summary { facts: number, ..first.clone() };
        summary.fingerprint.exact = number;
        summary
    };
    let relations = relate(&(1..=100_000).map(vary).collect::<Vec<_>>());
    assert!(relations.iter().all(|relation| *relation == Relation::default()));
}
