use skillmesh_document::model::Region;

use super::{Language, Part, fold};
use crate::testing::{SALE, document, playbook, reading, review};

/// Each section as its depth and its first sentence.
fn outline(text: &str) -> Vec<String> {
    let reading = reading(text);
    let line = |section: &super::Section| {
        let first = reading.passage(section.sentences.start);
        format!("{} {}", first.sections().count(), reading.text.quote(&reading.title(section).unwrap_or(first.span())))
    };
    reading.sections.iter().map(line).collect()
}

fn part_of(text: &str, words: &str) -> Part {
    let reading = reading(text);
    reading.passage_at(reading.lower.find(&fold::phrase(words)).unwrap()).unwrap().part()
}

#[test]
fn numbering_nests_and_restarts() {
    assert_eq!(
        outline(
            "第十二条 价款\n一、总价\n（一）预付款\n⑴ 比例\n（二）尾款\n二、发票\n第十三条 交货\n13-1 时间\n⒈ 首批\n13-2 地点"
        ),
        [
            "1 第十二条 价款",
            "2 一、总价",
            "3 （一）预付款",
            "4 ⑴ 比例",
            "3 （二）尾款",
            "2 二、发票",
            "1 第十三条 交货",
            "2 13-1 时间",
            "3 ⒈ 首批",
            "2 13-2 地点"
        ]
    );
    assert_eq!(
        outline(
            "Article IV\nPayment\n4.2 Invoices.\n(b) Timing.\n(i) First Month.\n(ii) Later Months.\n(c) Form.\nArticle V Term"
        ),
        [
            "1 Article IV\nPayment",
            "2 4.2 Invoices",
            "3 (b) Timing",
            "4 (i) First Month",
            "4 (ii) Later Months",
            "3 (c) Form",
            "1 Article V Term"
        ]
    );
}

#[test]
fn articles_may_share_a_paragraph_but_references_open_none() {
    assert_eq!(
        outline("第一条 质量标准： 第二条 验收：按第三条办理。 第三条 违约责任："),
        ["1 第一条 质量标准", "1 第二条 验收", "1 第三条 违约责任"]
    );
    assert_eq!(
        outline("1. Fees. See Section 2.1 Below for more. 2. Term 2.1 Start. It starts now."),
        ["1 1. Fees", "1 2. Term", "2 2.1 Start"]
    );
}

#[test]
fn contents_preface_signatures_and_annexes_are_told_from_the_body() {
    let text = format!(
        "TABLE OF CONTENTS\n1. Goods 1\n2. Invoicing 1\n3. Late Payment 2\n4. Liability 2\n{}\nIN WITNESS WHEREOF the parties sign.\nExhibit A\nParking costs $5.",
        SALE.replace("1. Goods", "WHEREAS Buyer runs shops.\n1. Goods")
    );
    for (words, part) in [
        ("Invoicing", Part::Contents),
        ("runs shops", Part::Preface),
        ("deliver the tools", Part::Body),
        ("the parties sign", Part::Signature),
        ("Parking", Part::Annex),
    ] {
        assert_eq!(part_of(&text, words), part, "{words}");
    }
}

#[test]
fn a_sentence_runs_across_pages_and_around_margins() {
    let reading = reading(
        "The Buyer shall pay every invoice that the Supplier sends to it under this Agreement within\n[margin]Source: ALDER, 10-K\n---\n[margin]Page 2\nthirty days.",
    );
    let quote = reading.quote(&reading.passage(0).span());
    assert!(quote.quote.ends_with("Agreement within thirty days."), "{}", quote.quote);
    let pages: Vec<_> = quote.regions.iter().map(|region| matches!(region, Region::OnPage { page: 2, .. })).collect();
    assert_eq!(pages, [false, true]);
}

#[test]
fn quotes_are_the_documents_own_characters() {
    let reading = reading("帳 號：１２３　ﬁn⑴");
    assert_eq!(reading.lower, "账号:123 fin(1)");
    let at = reading.lower.find("123").unwrap();
    assert_eq!(reading.text.quote(&(at..at + 3)), "１２３");
    assert_eq!(reading.text.quote(&(0..reading.lower.len())), "帳 號：１２３　ﬁn⑴");
}

#[test]
fn languages_that_are_not_covered_are_told_apart() {
    for (text, language) in [
        (SALE, Language::En),
        ("卖方应于月底前交货。The Seller shall deliver by the end of the month.", Language::Zh),
        ("Der Käufer zahlt den Kaufpreis innerhalb von dreißig Tagen nach Erhalt der Rechnung.", Language::Und),
        ("甲は乙に対し、本契約に基づく代金を請求書の受領後三十日以内に支払うものとする。", Language::Und),
        ("Покупатель оплачивает товар в течение тридцати дней.", Language::Und),
    ] {
        assert_eq!(super::Reading::new(document(text)).language, language, "{text}");
    }
}

/// Random runs of the pieces that the readers care about find slips of offsets and character boundaries.
#[test]
fn no_text_causes_a_panic_or_a_false_quote() {
    let pieces: Vec<&str> = "第|一|条|、|（|）|(|)|1|.|2|：|;|。| |\t|\n|\n---\n|□|☑|~|^|⑴|ﬁ|½|%|é|\u{200b}|甲方|乙方：|有限公司|账号|元|万|年|月|日内支付|\
        按下列第|种方式|仲裁委员会|法院|附件|目录|违约金|Section |A|\"|between |Acme Inc. |(\"Seller\")| and |days|$|shall pay |May 1, 2020|Agreement|courts of |\
        Table of Contents|第一条|合同总价为|期限|thirty |对方"
        .split('|')
        .collect();
    let (playbooks, mut shuffle) =
        ([playbook("commercial"), playbook("due-diligence")], crate::training::Shuffle::default());
    for round in 0..3000 {
        let text: String = (0..40).map(|_| pieces[(shuffle.number().abs() * 9973.0) as usize % pieces.len()]).collect();
        let body: String = document(&text)
            .pages
            .iter()
            .flat_map(|page| &page.blocks)
            .flat_map(|block| block.text.split_whitespace())
            .collect();
        let review = review(&text, &playbooks[round % 2]);
        let quotes = review
            .extracted
            .fields
            .iter()
            .map(|field| &field.quote.quote)
            .chain(review.clauses.iter().map(|clause| &clause.text));
        for quote in quotes {
            assert!(
                !quote.is_empty() && body.contains(&quote.split_whitespace().collect::<String>()),
                "{quote:?} in {text:?}"
            );
        }
        crate::contract_compare::compare(&reading(&text), &reading(&text.replace('1', "一")), &playbooks[0]);
    }
}
