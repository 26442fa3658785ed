use super::TextParse;
use crate::testing::{Bench, outline, texts};

#[test]
fn every_common_encoding_and_line_ending_reads_the_same() {
    let text = "第五条 付款\r\n甲方应于验收合格后三十日内支付全部价款。\r\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    for bytes in [
        text.replace('\r', "").into_bytes(),
        text.replace('\n', "").into_bytes(),
        format!("\u{feff}{text}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        encoding_rs::GBK.encode(text).0.into_owned(),
    ] {
        let expected = ["Heading: 第五条 付款", "Paragraph: 甲方应于验收合格后三十日内支付全部价款。"];
        assert_eq!(outline(&Bench::new().parse::<TextParse>(&bytes)), expected);
    }
    assert_eq!(texts(&Bench::new().parse::<TextParse>(b"The \x93Buyer\x94 pays \xa3500.")), ["The “Buyer” pays £500."]);
}

#[test]
fn wrapped_lines_are_joined_and_items_are_not() {
    let text = "1. Payment\nThe Buyer shall pay each invoice that the Seller sends within thirty\n(30) days.\n(a) in cash;\n(b) in full.\n";
    let paragraph = "The Buyer shall pay each invoice that the Seller sends within thirty (30) days.";
    assert_eq!(
        texts(&Bench::new().parse::<TextParse>(text.as_bytes())),
        ["1. Payment", paragraph, "(a) in cash;", "(b) in full."]
    );
}
