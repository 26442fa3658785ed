//! Reads the YAML that people write, with errors that give the line and the likely fix.

use serde::de::DeserializeOwned;

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_saphyr::from_str(text).map_err(|error| with_suggestion(error.without_snippet().to_string()))
}

/// Adds "Did you mean" to serde's "unknown field `x`, expected one of a, b".
pub fn with_suggestion(message: String) -> String {
    let suggestion = ["unknown field `", "unknown variant `"].iter().find_map(|marker| {
        let (typed, expected) = message.split_once(marker)?.1.split_once('`')?;
        let words = expected.split(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '-');
        nearest(typed, words.filter(|word| !["expected", "one", "of", "or", "at", "line", "column"].contains(word)))
    });
    match suggestion {
        Some(word) => format!("{message}. Did you mean `{word}`?"),
        None => message,
    }
}

/// The known word that was most likely meant, if any is close.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored = known.into_iter().map(|word| (strsim::jaro_winkler(&typed, word), word));
    scored.filter(|(score, _)| *score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, word)| word)
}
