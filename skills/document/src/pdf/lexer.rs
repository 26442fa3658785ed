//! Splits a page's content stream into tokens, without copying.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f32),
    Name(&'a [u8]),
    /// Still escaped: see [`unescape`].
    Literal(&'a [u8]),
    /// Still in hex: see [`unhex`].
    Hex(&'a [u8]),
    Operator(&'a [u8]),
}

impl Token<'_> {
    /// Puts the bytes of a string in `bytes`. False for any other token.
    pub fn decode(&self, bytes: &mut Vec<u8>) -> bool {
        bytes.clear();
        match self {
            Self::Literal(raw) => unescape(raw, bytes),
            Self::Hex(raw) => unhex(raw, bytes),
            _ => return false,
        }
        true
    }
}

/// Brackets of arrays and dictionaries are skipped: operators take what was in them as plain operands.
pub struct Lexer<'a> {
    rest: &'a [u8],
}

const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | b'\t' | 0 | 12)
}

const ENDS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128 {
        table[byte as usize] =
            is_space(byte) || matches!(byte, b'(' | b')' | b'<' | b'>' | b'[' | b']' | b'{' | b'}' | b'/' | b'%');
        byte += 1;
    }
    table
};

impl<'a> Lexer<'a> {
    pub fn new(content: &'a [u8]) -> Self {
        Self { rest: content }
    }

    /// Takes `length` bytes, and drops the `closing` bytes after them.
    fn take(&mut self, length: usize, closing: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(length.min(self.rest.len()));
        self.rest = rest.get(closing..).unwrap_or_default();
        taken
    }

    fn until(&mut self, is_end: impl Fn(u8) -> bool, closing: usize) -> &'a [u8] {
        self.take(self.rest.iter().position(|byte| is_end(*byte)).unwrap_or(self.rest.len()), closing)
    }

    fn number(&mut self) -> f32 {
        let (mut digits, mut divisor, mut is_fraction, mut sign, mut length) = (0.0_f64, 1.0, false, 1.0, 0);
        for byte in self.rest {
            match byte {
                b'0'..=b'9' => {
                    digits = digits * 10.0 + f64::from(byte - b'0');
                    divisor *= if is_fraction { 10.0 } else { 1.0 };
                }
                b'.' if !is_fraction => is_fraction = true,
                b'-' if digits == 0.0 => sign = -1.0,
                b'+' if length == 0 => {}
                _ => break,
            }
            length += 1;
        }
        self.take(length, 0);
        (sign * digits / divisor) as f32
    }

    fn literal(&mut self) -> &'a [u8] {
        let (mut depth, mut length) = (0_usize, 0);
        while let Some(byte) = self.rest.get(length) {
            match byte {
                b'\\' => length += 1,
                b'(' => depth += 1,
                b')' if depth == 0 => break,
                b')' => depth -= 1,
                _ => {}
            }
            length += 1;
        }
        self.take(length, 1)
    }

    /// The data after the operator `ID`. It has no stated length, and ends at an `EI` that plain text follows.
    pub fn inline_image(&mut self) -> &'a [u8] {
        let rest = self.rest;
        let is_end = |at: &usize| {
            let after = &rest[at + 2..];
            rest[*at..].starts_with(b"EI")
                && after.first().is_none_or(|byte| is_space(*byte))
                && after.iter().take(12).all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\r' | b'\t'))
        };
        self.take((0..rest.len().saturating_sub(1)).find(is_end).unwrap_or(rest.len()), 2)
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let ends_word = |byte: u8| ENDS_WORD[usize::from(byte)];
        loop {
            let (&first, after) = self.rest.split_first()?;
            if !ends_word(first) {
                let is_number = matches!(first, b'0'..=b'9' | b'.' | b'-' | b'+');
                return Some(if is_number {
                    Token::Number(self.number())
                } else {
                    Token::Operator(self.until(ends_word, 0))
                });
            }
            self.rest = after;
            match first {
                b'/' => return Some(Token::Name(self.until(ends_word, 0))),
                b'(' => return Some(Token::Literal(self.literal())),
                b'<' if after.first() == Some(&b'<') => self.rest = &after[1..],
                b'<' => return Some(Token::Hex(self.until(|byte| byte == b'>', 1))),
                b'%' => _ = self.until(|byte| byte == b'\n' || byte == b'\r', 0),
                _ => {}
            }
        }
    }
}

fn unescape(mut raw: &[u8], bytes: &mut Vec<u8>) {
    while let Some(at) = raw.iter().position(|byte| *byte == b'\\') {
        bytes.extend_from_slice(&raw[..at]);
        raw = &raw[at + 1..];
        let digits = raw.iter().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
        let (byte, length) = match raw {
            _ if digits > 0 => (Some(raw[..digits].iter().fold(0_u8, |sum, digit| sum << 3 | (digit - b'0'))), digits),
            [] => (None, 0),
            [b'\r', b'\n', ..] => (None, 2),
            [b'\r' | b'\n', ..] => (None, 1),
            [b'n', ..] => (Some(b'\n'), 1),
            [b'r', ..] => (Some(b'\r'), 1),
            [b't', ..] => (Some(b'\t'), 1),
            [b'b', ..] => (Some(8), 1),
            [b'f', ..] => (Some(12), 1),
            [other, ..] => (Some(*other), 1),
        };
        bytes.extend(byte);
        raw = &raw[length..];
    }
    bytes.extend_from_slice(raw);
}

fn unhex(raw: &[u8], bytes: &mut Vec<u8>) {
    let mut digits = raw.iter().filter_map(|byte| char::from(*byte).to_digit(16));
    while let Some(high) = digits.next() {
        bytes.push((high << 4 | digits.next().unwrap_or(0)) as u8);
    }
}

/// A name with its `#xx` escapes undone.
pub fn unescape_name(mut raw: &[u8]) -> Vec<u8> {
    let mut name = Vec::with_capacity(raw.len());
    loop {
        raw = match raw {
            [b'#', high, low, rest @ ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                unhex(&[*high, *low], &mut name);
                rest
            }
            [byte, rest @ ..] => {
                name.push(*byte);
                rest
            }
            [] => return name,
        }
    }
}
