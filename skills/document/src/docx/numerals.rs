//! Writes a number in one of Word's number formats.

const ROMAN: [(u32, &str); 13] = [
    (1000, "M"),
    (900, "CM"),
    (500, "D"),
    (400, "CD"),
    (100, "C"),
    (90, "XC"),
    (50, "L"),
    (40, "XL"),
    (10, "X"),
    (9, "IX"),
    (5, "V"),
    (4, "IV"),
    (1, "I"),
];
const CARDINALS: &str = "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen \
                         Sixteen Seventeen Eighteen Nineteen Twenty";
const ORDINALS: &str = "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth Thirteenth \
                        Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth Twentieth";

/// An unknown format, or a number that the format cannot write, gives plain digits.
pub fn numeral(number: u32, format: &str) -> String {
    if format == "none" {
        return String::new();
    }
    (1..1000).contains(&number).then(|| written(number, format)).flatten().unwrap_or_else(|| number.to_string())
}

fn written(number: u32, format: &str) -> Option<String> {
    let index = number as usize - 1;
    let one_of = |signs: &str| signs.chars().nth(index).map(String::from);
    let counted_from = |first: char, count: u32| {
        char::from_u32(first as u32 + number - 1).filter(|_| number <= count).map(String::from)
    };
    let by_digit =
        |digits: &str| number.to_string().bytes().map(|digit| digits.chars().nth(usize::from(digit - b'0'))).collect();
    let letters = |first: u8| Some(char::from(first + (index % 26) as u8).to_string().repeat(index / 26 + 1));
    match format {
        "decimalZero" => Some(format!("{number:02}")),
        "upperLetter" => letters(b'A'),
        "lowerLetter" => letters(b'a'),
        "upperRoman" => Some(roman(number)),
        "lowerRoman" => Some(roman(number).to_lowercase()),
        "cardinalText" => CARDINALS.split(' ').nth(index).map(String::from),
        "ordinalText" => ORDINALS.split(' ').nth(index).map(String::from),
        "chineseCounting"
        | "chineseCountingThousand"
        | "japaneseCounting"
        | "taiwaneseCounting"
        | "taiwaneseCountingThousand" => {
            let counted = chinese(number, "零一二三四五六七八九十百");
            Some(counted.strip_prefix("一十").map_or_else(|| counted.clone(), |rest| format!("十{rest}")))
        }
        "chineseLegalSimplified" => Some(chinese(number, "零壹贰叁肆伍陆柒捌玖拾佰")),
        "ideographLegalTraditional" => Some(chinese(number, "零壹貳參肆伍陸柒捌玖拾佰")),
        "ideographDigital" | "taiwaneseDigital" | "japaneseDigitalTenThousand" | "koreanDigital2" => {
            by_digit("〇一二三四五六七八九")
        }
        "decimalFullWidth" | "decimalFullWidth2" => by_digit("０１２３４５６７８９"),
        "ideographTraditional" => one_of("甲乙丙丁戊己庚辛壬癸"),
        "ideographZodiac" => one_of("子丑寅卯辰巳午未申酉戌亥"),
        "decimalEnclosedCircle" | "decimalEnclosedCircleChinese" => counted_from('①', 20),
        "decimalEnclosedParen" => counted_from('⑴', 20),
        "decimalEnclosedFullstop" => counted_from('⒈', 20),
        "ideographEnclosedCircle" => counted_from('㈠', 10),
        _ => None,
    }
}

fn roman(mut number: u32) -> String {
    let mut text = String::new();
    for (value, letters) in ROMAN {
        text += &letters.repeat((number / value) as usize);
        number %= value;
    }
    text
}

/// `signs` are those for 0 to 10, and for 100.
fn chinese(number: u32, signs: &str) -> String {
    let signs: Vec<char> = signs.chars().collect();
    let [hundreds, tens, units] = [number / 100, number / 10 % 10, number % 10].map(|digit| digit as usize);
    let parts: [(bool, &[usize]); 4] = [
        (hundreds > 0, &[hundreds, 11]),
        (hundreds > 0 && tens == 0 && units > 0, &[0]),
        (tens > 0, &[tens, 10]),
        (units > 0, &[units]),
    ];
    parts.into_iter().filter(|(is_said, _)| *is_said).flat_map(|(_, part)| part).map(|sign| signs[*sign]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_word_shows_them() {
        for (number, format, expected) in [
            (10, "chineseCountingThousand", "十"),
            (12, "japaneseCounting", "十二"),
            (21, "chineseCounting", "二十一"),
            (105, "chineseCountingThousand", "一百零五"),
            (110, "chineseCountingThousand", "一百一十"),
            (12, "chineseLegalSimplified", "壹拾贰"),
            (20, "ideographDigital", "二〇"),
            (3, "decimalEnclosedCircleChinese", "③"),
            (21, "decimalEnclosedCircle", "21"),
            (28, "lowerLetter", "bb"),
            (49, "upperRoman", "XLIX"),
            (16, "cardinalText", "Sixteen"),
            (0, "upperLetter", "0"),
            (u32::MAX, "lowerRoman", "4294967295"),
        ] {
            assert_eq!(numeral(number, format), expected);
        }
    }
}
