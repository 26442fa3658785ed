use super::Kind::{self, Blank, Excluded, Missing, Risk, Undetermined};
use crate::playbook::Playbook;
use crate::testing::{SALE, playbook, review};

const OPENING: &str = "采购合同\n买方（甲方）：青禾食品有限公司\n卖方（乙方）：远帆包装有限公司\n第一条 付款\n甲方应在收货后30日内支付货款。\n";

fn kinds(text: &str, rule: &str) -> Vec<Kind> {
    review(text, &playbook("commercial")).kinds_of(rule)
}

fn with_rules(rules: &str) -> Playbook {
    Playbook::parse(&format!("extends: commercial\n{rules}")).unwrap()
}

#[test]
fn a_complete_contract_is_ok() {
    let verdict = review(SALE, &playbook("commercial")).verdict;
    assert_eq!((verdict.status, verdict.findings.len()), ("ok", 0), "{verdict:?}");
}

#[test]
fn missing_blank_excluded_and_redacted_differ() {
    for (text, rule, expected) in [
        ("", "breach_liability", Missing),
        ("第二条 违约责任：\n第三条 其他", "breach_liability", Blank),
        ("第二条 结算方式：", "payment", Blank),
        ("违约责任\t\n选择供货厂家\t交货地点\t到站", "breach_liability", Blank),
        ("第二条 违约责任：/", "breach_liability", Blank),
        ("第二条 违约责任：无。", "breach_liability", Excluded),
        ("", "late_interest", Missing),
        ("甲方逾期付款的，每日按   %支付违约金。", "late_interest", Blank),
        ("逾期付款利息：无", "late_interest", Excluded),
        ("甲方逾期付款的，每日按[***]支付违约金。", "late_interest", Undetermined),
        ("乙方收款账号：/", "bank_account", Blank),
    ] {
        assert_eq!(kinds(&format!("{OPENING}{text}"), rule), [expected], "{rule} in {text}");
    }
}

#[test]
fn findings_are_in_the_contracts_language_and_show_the_nearest_passage() {
    let text = format!("{OPENING}第二条 乙方迟延交货的，每日按千分之一支付违约金。");
    let late = |playbook: &Playbook| {
        review(&text, playbook).verdict.findings.into_iter().find(|f| f.rule == "late_interest").unwrap()
    };
    let finding = late(&playbook("commercial"));
    assert_eq!(finding.message, "未找到逾期利息计算方式。");
    assert!(finding.nearest.is_some_and(|nearest| !nearest.regions.is_empty()));
    assert_eq!(late(&with_rules("findings_in: en")).message, "Not found: the interest on late payment.");
}

#[test]
fn what_was_not_read_or_understood_is_never_missing() {
    let german = "Kaufvertrag\nDer Käufer zahlt den Kaufpreis innerhalb von dreißig Tagen nach Erhalt der Rechnung.";
    for text in [&format!("{OPENING}---\n[unread]"), "[unread]", german] {
        let review = review(text, &playbook("commercial"));
        assert_eq!(
            (review.kinds_of("breach_liability"), review.verdict.status),
            (vec![Undetermined], "review_required"),
            "{text}"
        );
        assert!(review.verdict.findings.iter().all(|finding| finding.kind != Missing), "{text}");
    }
    let diligence = review(OPENING, &playbook("due-diligence"));
    assert_eq!((diligence.kinds_of("audit_rights"), diligence.kinds_of("exclusivity")), (vec![Undetermined], vec![]));
}

#[test]
fn risks_are_flagged_and_sound_terms_are_not() {
    for (rule, risky, sound) in [
        ("words_and_figures", "合同总价为壹拾万元整（¥110,000）。", "合同总价为壹拾万元整（¥100,000）。"),
        (
            "instalments_add_up",
            "签约后支付总价的30%；验收后支付总价的60%。",
            "签约后支付总价的30%；验收后支付总价的60%，余款一年后付清。",
        ),
        (
            "arbitration_and_court",
            "争议可提交北京仲裁委员会仲裁，也可向人民法院起诉。",
            "争议提交北京仲裁委员会仲裁，不得向法院起诉。",
        ),
        (
            "one_sided_penalties",
            "乙方迟延交货的，应支付违约金一万元。",
            "乙方迟延交货的，应支付违约金一万元。甲方拒收的，应支付违约金一万元。",
        ),
        ("automatic_renewal", "合同期满后自动续期一年。", "合同期满后不自动续期。"),
    ] {
        assert_eq!(kinds(&format!("{OPENING}{risky}"), rule), [Risk], "{risky}");
        assert_eq!(kinds(&format!("{OPENING}{sound}"), rule), [], "{sound}");
    }
    assert_eq!(kinds(&SALE.replace("(30)", "(45)"), "words_and_figures"), [Risk]);
}

#[test]
fn rules_follow_the_kind_of_document() {
    let nda = OPENING
        .replace("采购合同", "保密协议")
        .replace("第一条 付款\n甲方应在收货后30日内支付货款。", "乙方不得泄露甲方的商业秘密。");
    assert_eq!((kinds(&nda, "payment"), kinds(&nda, "breach_liability")), (vec![], vec![Missing]));

    let amendment = "补充协议\n甲方：青禾食品有限公司\n乙方：远帆包装有限公司\n双方于2024年5月6日签订了《纸箱采购合同》，现将交货地点改为二号仓库。";
    let findings = review(amendment, &playbook("commercial")).verdict.findings;
    assert!(matches!(&findings[..], [only] if only.message.contains("纸箱采购合同")), "{findings:?}");

    let findings =
        review("关于放假的通知\n国庆节放假七天，请各部门做好安排。", &playbook("commercial")).verdict.findings;
    assert!(matches!(&findings[..], [only] if only.rule == "not_a_contract"), "{findings:?}");
}

#[test]
fn a_name_that_ends_a_message_keeps_one_stop() {
    let message = super::messages::say("one_sided_penalties", crate::reading::Language::En, &["Alder Inc."]);
    assert_eq!(message, "Only one party pays penalties: Alder Inc.");
}

#[test]
fn a_lawyers_own_rules_apply() {
    for (rule, expected) in [
        ("{ field: payment_due_days, at_most: 60 }", &[][..]),
        ("{ field: payment_due_days, at_least: 45 }", &[Risk]),
        ("{ field: late_interest, at_most: 12%/year }", &[]),
        ("{ field: late_interest, at_most: 0.02%/day }", &[Risk]),
        ("{ field: governing_law, one_of: [New York, Delaware] }", &[Risk]),
        ("{ field: dispute_method, none_of: [arbitration] }", &[]),
        ("{ require_field: liability_cap }", &[Missing]),
        ("{ forbid_clause: termination }", &[Risk]),
        ("{ forbid_wording: [consequential + damages] }", &[Risk]),
        ("{ forbid_wording: [consequential], in_clause: payment }", &[]),
        ("{ require_wording: [wire transfer] }", &[]),
        ("{ require_wording: [anti-bribery] }", &[Missing]),
    ] {
        assert_eq!(
            review(SALE, &with_rules(&format!("rules: {{ ours: {rule} }}"))).kinds_of("ours"),
            expected,
            "{rule}"
        );
    }
}

#[test]
fn rules_can_depend_on_our_side() {
    let rules = "rules: { ours: { field: payment_due_days, at_least: 45, when: { we_are: [payer] } } }";
    for (side, ours, doubt) in [
        ("{ names: [Birch Retail] }", &[Risk][..], &[][..]),
        ("{ role: buyer }", &[Risk], &[]),
        ("{ names: [Alder Tools] }", &[], &[]),
        ("{ names: [Cedar] }", &[], &[Undetermined]),
    ] {
        let review = review(SALE, &with_rules(&format!("we_are: {side}\n{rules}")));
        assert_eq!((&review.kinds_of("ours")[..], &review.kinds_of("we_are")[..]), (ours, doubt), "{side}");
    }
}

#[test]
fn an_unconfirmed_amount_needs_review() {
    let verdict = review(&format!("{SALE}\n8. Price. The total price is $^9^0,000."), &playbook("commercial")).verdict;
    assert_eq!((verdict.status, verdict.review_reasons), ("review_required", vec!["unconfirmed_amount"]));
}
