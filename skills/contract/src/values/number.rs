//! Numbers in figures, in Chinese and in English words.

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [(&str, f64); 3] = [("thousand", 1e3), ("million", 1e6), ("billion", 1e9)];
const FRACTIONS: [(&str, f64); 4] = [("half", 2.0), ("quarter", 4.0), ("quarters", 4.0), ("tenth", 10.0)];

/// A number that may be written twice, as in "thirty (30)".
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twice {
    pub words: Option<f64>,
    pub figures: Option<f64>,
}

impl Twice {
    pub fn parse(text: &str) -> Self {
        Self { words: english(text).or_else(|| chinese_in(text)), figures: figures(text) }
    }

    /// Words prevail over figures, in law as in banking.
    pub fn value(self) -> Option<f64> {
        self.words.or(self.figures)
    }

    pub fn disagrees(self) -> bool {
        self.words.zip(self.figures).is_some_and(|(words, figures)| (words - figures).abs() > 0.004)
    }
}

/// `text` is the number and nothing else.
pub fn parse(text: &str) -> Option<f64> {
    match text.chars().next()? {
        '0'..='9' => figures(text),
        first if first.is_ascii() => english(text),
        _ => chinese(text),
    }
}

/// The first figures in `text`, with any fraction, 万 or "million" after them.
pub fn figures(text: &str) -> Option<f64> {
    let first = text.find(|letter: char| letter.is_ascii_digit() || "½¼¾".contains(letter))?;
    let is_decimal = text[..first].strip_suffix('.').is_some_and(|before| !before.ends_with(char::is_alphabetic));
    let text = &text[first - usize::from(is_decimal)..];
    let (digits, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ',' && c != '.').unwrap_or(text.len()));
    let digits = digits.trim_end_matches(['.', ',']);
    // 1.234,56 and 1,5 have a decimal comma; 1.234.567 has dots between its thousands.
    let has_decimal_comma = digits.rsplit_once(',').is_some_and(|(_, last)| last.len() <= 2 && !last.contains('.'));
    let digits = if has_decimal_comma || digits.matches('.').count() > 1 {
        digits.replace('.', "").replace(',', ".")
    } else {
        digits.replace(',', "")
    };
    let whole: f64 = if digits.is_empty() { 0.0 } else { digits.parse().ok()? };
    let rest = rest.trim_start_matches([' ', '-']);
    if let Some(divisor) = rest.strip_prefix('/').and_then(|rest| rest.chars().next()?.to_digit(10)).filter(|d| *d > 1)
    {
        return Some(whole / f64::from(divisor));
    }
    let fractions = [("½", 0.5), ("1/2", 0.5), ("¼", 0.25), ("1/4", 0.25), ("¾", 0.75), ("3/4", 0.75)];
    let fraction = fractions.iter().find(|(written, _)| rest.starts_with(written)).map_or(0.0, |(_, value)| *value);
    let scale = [("万", 1e4), ("亿", 1e8)].iter().chain(&SCALES).find(|(word, _)| rest.starts_with(word));
    Some((whole + fraction) * scale.map_or(1.0, |(_, scale)| *scale)).filter(|value| *value < 1e15)
}

fn english(text: &str) -> Option<f64> {
    let (mut total, mut group, mut last, mut seen) = (0.0, 0.0, 0.0, false);
    for word in text.split(|letter: char| !letter.is_ascii_alphabetic()) {
        let small = SMALL.iter().position(|known| *known == word);
        if let Some(value) = small.or_else(|| TENS.iter().position(|known| *known == word).map(|at| 20 + at * 10)) {
            (last, seen) = (value as f64, true);
            group += last;
        } else if word == "hundred" && seen {
            group *= 100.0;
        } else if let Some((_, scale)) = SCALES.iter().find(|(known, _)| *known == word) {
            (total, group) = (total + group * scale, 0.0);
        } else if let Some((_, divisor)) = FRACTIONS.iter().find(|(known, _)| *known == word) {
            // "one and one-half", "one and a half", "one-half of one per cent"
            let has_numerator =
                seen && !["a ", "a-", "and "].iter().any(|before| text.contains(&format!("{before}{word}")));
            let scale = SCALES.iter().find(|(known, _)| text.contains(known)).map_or(1.0, |(_, scale)| *scale);
            return Some(scale * if has_numerator { group - last + last / divisor } else { group + 1.0 / divisor });
        } else if seen && word.starts_with("dollar") {
            break;
        }
    }
    seen.then_some(total + group)
}

pub fn chinese_digit(letter: char) -> Option<u32> {
    let spellings = ["零〇o", "一壹", "二贰两", "三叁参", "四肆", "五伍", "六陆", "七柒", "八捌", "九玖"];
    spellings.iter().position(|spelling| spelling.contains(letter)).map(|digit| digit as u32).or(letter.to_digit(10))
}

fn chinese_unit(letter: char) -> Option<f64> {
    let units = [("十拾", 1e1), ("百佰", 1e2), ("千仟", 1e3), ("万", 1e4), ("亿", 1e8)];
    units.iter().find(|(spelling, _)| spelling.contains(letter)).map(|(_, unit)| *unit)
}

pub fn is_chinese_numeral(letter: char) -> bool {
    !letter.is_ascii() && (chinese_digit(letter).is_some() || chinese_unit(letter).is_some())
}

/// The first Chinese number in `text`.
fn chinese_in(text: &str) -> Option<f64> {
    let is_digit = |letter: char| !letter.is_ascii() && chinese_digit(letter).is_some();
    let text = &text[text.find(|letter| is_digit(letter) || "十拾".contains(letter))?..];
    let end = text.find(|letter| !is_digit(letter) && chinese_unit(letter).is_none() && letter != '点');
    chinese(&text[..end.unwrap_or(text.len())])
}

fn chinese(text: &str) -> Option<f64> {
    if let Some((whole, rest)) = text.split_once('点').filter(|(_, rest)| !rest.contains('点')) {
        let places = rest.chars().map_while(chinese_digit).zip(1..12);
        let fraction: f64 = places.map(|(digit, place)| f64::from(digit) / 10f64.powi(place)).sum();
        return Some((chinese(whole)? + fraction) * rest.chars().last().and_then(chinese_unit).unwrap_or(1.0));
    }
    let (mut total, mut group, mut digits) = (0.0, 0.0, None::<f64>);
    for letter in text.chars() {
        match (chinese_digit(letter), chinese_unit(letter)) {
            (Some(digit), _) => digits = Some(digits.unwrap_or(0.0) * 10.0 + f64::from(digit)),
            (_, Some(unit)) if unit < 1e4 => group += digits.take().unwrap_or(1.0).max(1.0) * unit,
            (_, Some(unit)) => {
                let count = std::mem::take(&mut group) + digits.take().unwrap_or(0.0);
                total = if unit > total { (total + count) * unit } else { total + count * unit };
            }
            _ => return None,
        }
    }
    // In 一万五 the last digit counts in thousands.
    let implied = text.chars().nth_back(1).and_then(chinese_unit).map_or(1.0, |unit| unit / 10.0);
    Some(total + group + digits.unwrap_or(0.0) * implied).filter(|value| !text.is_empty() && *value < 1e15)
}

/// With no trailing zeros, and no noise from binary fractions.
pub fn format(value: f64) -> String {
    format!("{value:.6}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
