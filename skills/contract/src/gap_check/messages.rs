//! The wording of findings, from `data/messages.yaml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::reading::Language;

/// Each key's English and Chinese.
static MESSAGES: LazyLock<HashMap<String, (String, String)>> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("../../data/messages.yaml")).expect("tests read the messages")
});

/// Fills each `{}` with the next of `values`. A key with no entry, such as a user's own name, stands for itself.
pub fn say(key: &str, language: Language, values: &[&str]) -> String {
    let Some((en, zh)) = MESSAGES.get(key) else { return key.replace('_', " ") };
    let parts = if language == Language::Zh { zh } else { en }.split("{}");
    let mut message = String::new();
    for (part, value) in parts.zip(values.iter().copied().chain(std::iter::repeat(""))) {
        // The stop of "Inc." also ends the sentence.
        message.extend([part.strip_prefix('.').filter(|_| message.ends_with('.')).unwrap_or(part), value]);
    }
    message
}
