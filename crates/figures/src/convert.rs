use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use resvg::{tiny_skia, usvg};

/// Pixels per point in a PNG, which gives about 300 dpi at a journal's page width.
const PNG_SCALE: f32 = 2.5;

/// A file format for figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Scalable vector graphics; always written, since the report shows it.
    Svg,
    /// PDF with the font embedded.
    Pdf,
    /// A bitmap.
    Png,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found =
            [Self::Svg, Self::Pdf, Self::Png].into_iter().find(|format| format.extension() == name);
        found.ok_or_else(|| format!("`{name}` is none of svg, pdf, png"))
    }
}

impl Format {
    /// The file extension.
    pub fn extension(self) -> &'static str {
        ["svg", "pdf", "png"][self as usize]
    }

    /// Converts a drawn figure.
    pub fn convert(self, svg: &str) -> Result<Vec<u8>> {
        let parsed = || {
            let mut options = usvg::Options::default();
            for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
                options
                    .fontdb_mut()
                    .load_font_source(usvg::fontdb::Source::Binary(std::sync::Arc::new(font)));
            }
            usvg::Tree::from_str(svg, &options)
        };
        match self {
            Self::Svg => Ok(svg.into()),
            Self::Pdf => svg2pdf::to_pdf(&parsed()?, Default::default(), Default::default())
                .map_err(|e| anyhow!("{e}")),
            Self::Png => {
                let tree = parsed()?;
                let size = tree.size().to_int_size().scale_by(PNG_SCALE);
                let pixmap =
                    size.and_then(|size| tiny_skia::Pixmap::new(size.width(), size.height()));
                let mut pixmap = pixmap.context("the figure is too large for a PNG")?;
                resvg::render(
                    &tree,
                    tiny_skia::Transform::from_scale(PNG_SCALE, PNG_SCALE),
                    &mut pixmap.as_mut(),
                );
                Ok(pixmap.encode_png()?)
            }
        }
    }
}
