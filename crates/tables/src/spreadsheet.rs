//! What spreadsheets do to text: running it as a formula, and leaving error values in its place.

use std::borrow::Cow;

fn looks_like_formula(text: &str) -> bool {
    let body = text.trim_start_matches('\'');
    let is_number = body.strip_prefix('-').is_some_and(|digits| {
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
    });
    body.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number
}

/// Puts an apostrophe before text that a spreadsheet would evaluate.
pub fn guard(text: &str) -> Cow<'_, str> {
    if looks_like_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// Whether text begins with one of a spreadsheet's error values.
pub fn is_error(text: &[u8]) -> bool {
    let errors =
        ["#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"];
    errors.iter().any(|error| text.starts_with(error.as_bytes()))
}

/// Undoes [`guard`].
pub fn unguard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(text)
}
