use crate::playbook::Playbook;
use crate::testing::{SALE, playbook, review};

const OPENING: &str = "采购合同\n甲方：青禾食品有限公司\n乙方：远帆包装有限公司\n第一条 标的\n乙方向甲方供应纸箱，规格和数量以每月订单为准。\n";

/// Each case is a text, a type, and words that its clause must hold; with none, there must be no such clause.
fn check(playbook: &Playbook, cases: &[(&str, &str, &str)]) {
    let is_wrong = |(text, kind, words): &&(&str, &str, &str)| {
        let opening = if text.is_ascii() {
            "SERVICES AGREEMENT\n1. Services. Provider shall perform the services.\n"
        } else {
            OPENING
        };
        let found = review(&format!("{opening}{text}"), playbook).text_of(kind);
        found.is_empty() != words.is_empty() || !found.contains(words)
    };
    let wrong: Vec<_> = cases.iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{} of {}: {wrong:#?}", wrong.len(), cases.len());
}

#[test]
fn headings_and_bodies_are_read_together() {
    check(
        &playbook("commercial"),
        &[
            (
                "2. Governing Law. Disputes shall be settled by arbitration in Paris.",
                "dispute_resolution",
                "arbitration in Paris",
            ),
            ("2. Governing Law. This Agreement is governed by the laws of Ohio.", "dispute_resolution", ""),
            (
                "Confidential treatment requested. Confidential portions have been omitted and filed separately.",
                "confidentiality",
                "",
            ),
            ("2. Notices. Notices about Section 9 (Payment) go to the head office.", "payment", ""),
            (
                "第二条 其他事项\n（一）本合同一式两份。\n（二）协商不成的，向甲方所在地法院起诉。",
                "dispute_resolution",
                "法院起诉",
            ),
            ("第二条 甲方在收货后三十日内付清货款。", "payment", "付清货款"),
            ("第二条 结算\n每月对账一次，次月转账。", "payment", "每月对账"),
            ("第二条 钱款往来\n签约当天甲方先给三成，余下的货到再给。", "payment", "先给三成"),
            ("第二条 甲方于每月五日前把上月加工费汇给乙方。", "payment", "加工费"),
            ("第二条 费用\n本合作不涉及费用往来，各方开支自行承担。", "payment", ""),
            ("第二条 养护费\n全年39万元，按季开出支票。", "payment", "39万元"),
            ("2. Hosting fees are $175 per month.", "payment", "$175"),
            ("2. The parties agree to keep these terms confidential and secure.", "confidentiality", "these terms"),
            ("2. It runs until May, unless sooner terminated by either party.", "termination", "until May"),
            ("第二条 本协议为无偿合作，双方互不支付任何费用。", "payment", ""),
            ("第二条 付款方式和违约责任由双方另行商定。", "payment", ""),
            ("第二条 付款方式和违约责任由双方另行商定。", "breach_liability", ""),
            ("第二条 货物短少或损坏的，乙方按进价赔给甲方。", "breach_liability", "按进价赔"),
            ("第二条 乙方每晚到一天，甲方从货款中扣除500元。", "breach_liability", "扣除500元"),
            ("第二条 一方不履行本合同的，另一方因此受到的损失由其承担。", "breach_liability", "损失由其承担"),
            ("第二条 不可抗力\n因不可抗力不能履行的，双方互不承担违约责任。", "breach_liability", ""),
            ("第二条 乙方应投保货物险，出险后协助甲方向保险公司索赔。", "breach_liability", ""),
            ("第二条 质量异议\n双方对质量有争议的，共同送省质检院复检。", "dispute_resolution", ""),
            ("第二条 每误一天罚款2000元。", "breach_liability", "罚款"),
            ("第二条 履约中如生龃龉，由厦门仲裁委员会裁断。", "dispute_resolution", "厦门仲裁委员会"),
            ("第二条 鉴于双方已就付款方式、违约责任及争议解决达成一致，特订立本合同。", "dispute_resolution", ""),
        ],
    );
}

#[test]
fn a_fault_and_its_cost_are_a_term_on_liability() {
    let cases = [
        ("第二条 来料不良率高于0.3%的，乙方承担甲方的返工费用。", "返工费用"),
        ("第二条 乙方交货每晚一周，合同价下调0.5%。", "下调"),
        ("第二条 甲方未按期开证，乙方有权撤销合同，已收预付款不再返还。", "不再返还"),
        ("第二条 乙方擅自转许可的，所得收益全部归甲方。", "所得收益"),
        ("第二条 乙方每少交一吨给甲方300元。", "300元"),
        ("第二条 废物中混入爆炸性物质的，由此引起的事故损失归甲方。", "事故损失"),
        ("第二条 甲方自行退租的，押金不予退还。", "押金"),
        ("第二条 可用率低于99%时，乙方返还当月订阅费。", "订阅费"),
        ("第二条 评审未获通过的，乙方应补充测试。", ""),
        ("第二条 因不可抗力延误的，损失各自承担。", ""),
        ("2. If Provider fails to deliver the design, it shall promptly refund the fees.", "refund the fees"),
        ("2. Indemnification and Insurance. Provider answers for all losses from its work.", "all losses"),
    ];
    check(&playbook("commercial"), &cases.map(|(text, words)| (text, "breach_liability", words)));
}

#[test]
fn a_report_has_no_clauses_but_an_excerpt_has() {
    let clauses = |text: &str| review(text, &playbook("commercial")).clauses.len();
    let text = "一、重大诉讼\n原告向沈阳市中级人民法院起诉，公司应当赔偿损失270万元。";
    assert_eq!(clauses(&format!("2024年第三季度报告\n{text}")), 0);
    assert_eq!(clauses(&format!("{}{text}", "本期销量与上期持平。\n".repeat(70))), 0);
    assert_eq!(clauses("货款在收货后三十日内付清。"), 1);
}

#[test]
fn a_table_of_contents_is_no_clause() {
    let text = "采购合同\n目录\n第一条 标的\n第二条 付款方式\n第三条 违约责任\n第四条 争议解决\n甲方：青禾食品有限公司\n第一条 标的\n乙方向甲方供应纸箱，规格和数量以每月订单为准。";
    let review = review(text, &playbook("commercial"));
    assert!(review.clauses.is_empty());
    assert_eq!(review.kinds_of("payment"), [crate::gap_check::Kind::Missing]);
}

#[test]
fn an_annexs_terms_are_reported_as_its_own() {
    let body = format!("{OPENING}{}", "乙方应按订单载明的时间和地点送货，并随车附送检验报告。\n".repeat(4));
    let annex = "附件：停车场须知\n一、违约责任\n欠交停车费的，每日按千分之三收取违约金。";
    let aside = review(&format!("{body}{annex}"), &playbook("commercial"));
    assert_eq!(
        (aside.text_of("breach_liability").as_str(), aside.clauses[0].annex.as_deref()),
        ("", Some("附件：停车场须知"))
    );
    assert!(aside.text_of("annex_breach_liability").contains("千分之三"));
    assert!(aside.extracted.fields.iter().any(|field| field.name == "annex_late_interest"));

    let adopted = review(&format!("{body}违约责任详见附件。\n{annex}"), &playbook("commercial"));
    assert!(adopted.text_of("breach_liability").contains("千分之三"));
}

#[test]
fn due_diligence_finds_english_types_and_quotes_names_alone() {
    let text = format!(
        "{SALE}\n8. Assignment. Neither party may assign this Agreement without the prior written consent of the other party.\n\
         9. Insurance. Supplier shall maintain general liability insurance of at least $1,000,000 per occurrence."
    );
    let review = review(&text, &playbook("due-diligence"));
    assert_eq!(
        (review.text_of("document_name").as_str(), review.text_of("agreement_date").as_str()),
        ("SUPPLY AGREEMENT", "March 3, 2025")
    );
    assert_eq!(review.text_of("parties"), "Alder Tools Ltd.\n(\"Supplier\")\nBirch Retail, Inc.\n(\"Buyer\")");
    assert!(
        review.text_of("anti_assignment").contains("may assign")
            && review.text_of("insurance").contains("per occurrence")
    );
    assert_eq!(review.text_of("source_code_escrow"), "");
}

#[test]
fn due_diligence_finds_its_main_types_in_chinese() {
    check(
        &playbook("due-diligence"),
        &[
            ("第二条 乙方的控股股东或实际控制人发生变化的，甲方有权解除合同。", "change_of_control", "实际控制人"),
            ("第二条 第三方取得乙方半数以上股权的，乙方应在十日内书面通知甲方。", "change_of_control", "半数以上"),
            (
                "第二条 未经对方书面同意，任何一方不得将本合同项下的权利义务转让给第三人。",
                "anti_assignment",
                "转让给第三人",
            ),
            ("第二条 货物所有权自交付时转移。", "anti_assignment", ""),
            ("第二条 乙方是甲方在华东地区的独家经销商。", "exclusivity", "独家经销商"),
            ("第二条 授权期内，甲方不在该区域另设经销商。", "exclusivity", "另设经销商"),
            ("第二条 合同期内甲方所需纸箱只能向乙方采购。", "exclusivity", "只能向乙方"),
            ("第二条 本许可为非独家许可。", "exclusivity", ""),
            ("第二条 合同终止后两年内，乙方不得经营与甲方相竞争的业务。", "non_compete", "相竞争"),
            ("第二条 乙方不得代理其他品牌的同类商品。", "non_compete", "同类商品"),
            (
                "第二条 甲方提前三十日书面通知乙方，即可解除本合同，无需说明理由。",
                "termination_for_convenience",
                "无需说明理由",
            ),
            ("第二条 乙方逾期交货超过十日的，甲方有权解除合同。", "termination_for_convenience", ""),
        ],
    );
}

#[test]
fn a_new_type_is_found_from_a_few_examples() {
    let playbook = Playbook::parse(
        "clauses:\n  anti_bribery:\n    examples:\n      - Neither party shall offer any bribe or improper gift to a public official.\n\
         \x20     - The Supplier shall comply with all anti-bribery and anti-corruption laws.\n      - 双方不得向对方工作人员行贿或者赠送礼金。",
    );
    check(
        &playbook.unwrap(),
        &[
            (
                "2. Conduct. Provider will not give a bribe or gift to any official, and will obey anti-corruption laws.",
                "anti_bribery",
                "bribe",
            ),
            ("2. Conduct. Provider shall keep its tools clean and comply with site rules.", "anti_bribery", ""),
            ("第二条 乙方不得向甲方工作人员赠送礼金、购物卡。", "anti_bribery", "赠送礼金"),
            ("第二条 双方不得变更交货地点。", "anti_bribery", ""),
        ],
    );
}
