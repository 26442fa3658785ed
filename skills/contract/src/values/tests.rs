use super::number::{self, Twice};
use super::{date, money, rate};
use crate::testing::reading;

#[test]
fn numbers_in_every_spelling() {
    for (text, value) in [
        ("壹佰肆拾叁万贰仟", 1_432_000.0),
        ("一亿零五十万", 100_500_000.0),
        ("十五", 15.0),
        ("两千零六", 2006.0),
        ("一万五", 15_000.0),
        ("零点五", 0.5),
        ("143.2万", 1_432_000.0),
        ("1,234,567.89", 1_234_567.89),
        ("1.234,50", 1234.5),
        ("1 1/2", 1.5),
        ("1½", 1.5),
        ("one hundred and twenty", 120.0),
        ("one and one-half", 1.5),
        ("four and a half million", 4_500_000.0),
    ] {
        assert_eq!(number::parse(text).map(number::format), Some(number::format(value)), "{text}");
    }
}

#[test]
fn words_prevail_over_figures_that_disagree() {
    let twice = Twice::parse("thirty (45) days");
    assert_eq!((twice.value(), twice.disagrees()), (Some(30.0), true));
    assert!(!Twice::parse("thirty (30) days").disagrees());
}

#[test]
fn a_sum_written_twice_is_one_sum() {
    let reading = reading("价款为人民币（大写）陆佰捌拾陆万元整（¥6,680,000.00），定金5万元。");
    let sums = money::all(reading.passage(0));
    let seen: Vec<_> = sums.iter().map(|sum| (sum.to_string(), sum.amount.disagrees())).collect();
    assert_eq!(seen, [("CNY 6860000.00".to_owned(), true), ("CNY 50000.00".to_owned(), false)]);
}

#[test]
fn rates_are_in_percent() {
    let reading = reading("万分之三、0.5‰、百分之二十、千分之一（0.1%）");
    let rates: Vec<_> = rate::all(reading.passage(0)).iter().map(|rate| number::format(rate.value())).collect();
    assert_eq!(rates, ["0.03", "0.05", "20", "0.1"]);
}

#[test]
fn dates_must_exist() {
    for (text, expected) in [
        ("贰零贰肆年拾月捌日", Some("2024-10-08")),
        ("二○二五年六月二十三日", Some("2025-06-23")),
        ("the twenty-first day of May, 2020", Some("2020-05-21")),
        ("31/12/99", Some("1999-12-31")),
        ("2025年2月30日", None),
    ] {
        let found = date::all(reading(text).passage(0)).first().map(|dated| dated.date.to_string());
        assert_eq!(found.as_deref(), expected, "{text}");
    }
}
