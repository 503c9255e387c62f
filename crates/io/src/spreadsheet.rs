//! Keeps text from being run as a formula when a table is opened in a spreadsheet.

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

/// Undoes [`guard`].
pub fn unguard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(text)
}
