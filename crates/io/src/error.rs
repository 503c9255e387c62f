use std::fmt::Display;

/// A failure, worded for the user: where it is, what was found, and the way out.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

/// The result of reading or writing.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Puts the place of the failure in front of it.
    pub fn at(place: impl Display, cause: impl Display) -> Self {
        Self(format!("{place}: {cause}"))
    }
}

/// A user's text in backticks, cut short and with control characters made visible.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    let text = String::from_utf8_lossy(text.as_ref());
    let visible =
        |c: char| if c.is_control() { c.escape_default().collect() } else { String::from(c) };
    let shown: String = text.chars().take(60).map(visible).collect();
    format!("`{shown}{}`", if text.chars().count() > 60 { "…" } else { "" })
}
