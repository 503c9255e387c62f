//! The size of text in the bundled font.

use std::sync::LazyLock;

use ttf_parser::Face;

static FACES: LazyLock<[Face<'static>; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(|bytes| Face::parse(bytes, 0).expect("a bundled font"))
});

/// Longer text than this is cut before it is measured.
const MAX_CHARACTERS: usize = 300;

/// Whether the bundled font can draw a character.
pub fn is_bundled(character: char) -> bool {
    character.is_ascii() || FACES[0].glyph_index(character).is_some()
}

#[derive(Clone, Copy)]
pub struct Font {
    /// In points.
    pub size: f64,
    pub is_bold: bool,
}

impl Font {
    pub fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }

    /// A character that the font lacks counts as a square.
    pub fn width(self, text: &str) -> f64 {
        let face = &FACES[usize::from(self.is_bold)];
        let advance = |c: char| face.glyph_hor_advance(face.glyph_index(c)?);
        let units = text.chars().map(|c| f64::from(advance(c).unwrap_or(face.units_per_em())));
        units.sum::<f64>() / f64::from(face.units_per_em()) * self.size
    }

    pub fn widest<S: AsRef<str>>(self, texts: impl IntoIterator<Item = S>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// The distance from one line to the next.
    pub fn line(self) -> f64 {
        1.25 * self.size
    }

    /// The text, cut with an ellipsis to fit a width.
    pub fn fitted(self, text: &str, width: f64) -> String {
        if self.width(text) <= width {
            return text.into();
        }
        let mut kept: String = text.chars().take(MAX_CHARACTERS).collect();
        while self.width(&kept) > width - self.size && kept.pop().is_some() {}
        kept + "…"
    }

    /// The text in as many lines of this width as it needs.
    pub fn wrapped(self, text: &str, width: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}")) <= width => {
                    line.extend([" ", word])
                }
                _ => lines.push(self.fitted(word, width)),
            }
        }
        lines
    }
}
