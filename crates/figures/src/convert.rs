use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use resvg::{tiny_skia, usvg};

/// SVG's own pixels per inch.
const SVG_DPI: f32 = 96.0;
const PNG_SCALE: f32 = 300.0 / SVG_DPI;

/// A file format for figures or for tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Scalable vector graphics; always written, since the report shows it.
    Svg,
    /// PDF with the font embedded.
    Pdf,
    /// A bitmap of 300 dots per inch.
    Png,
    /// LaTeX, for tables.
    Tex,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = [Self::Svg, Self::Pdf, Self::Png, Self::Tex]
            .into_iter()
            .find(|format| format.extension() == name);
        found.ok_or_else(|| format!("`{name}` is none of svg, pdf, png, tex"))
    }
}

impl Format {
    /// The file extension.
    pub fn extension(self) -> &'static str {
        ["svg", "pdf", "png", "tex"][self as usize]
    }

    /// Converts a drawn figure, if this is a format for figures.
    pub(crate) fn convert(self, svg: &str) -> Result<Option<Vec<u8>>> {
        let parsed = || {
            let mut options = usvg::Options::default();
            for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
                options
                    .fontdb_mut()
                    .load_font_source(usvg::fontdb::Source::Binary(std::sync::Arc::new(font)));
            }
            // The system's fonts differ between machines, so they are loaded only for letters that need them.
            if !svg.chars().all(crate::font::is_bundled) {
                options.fontdb_mut().load_system_fonts();
            }
            usvg::Tree::from_str(svg, &options)
        };
        match self {
            Self::Tex => Ok(None),
            Self::Svg => Ok(Some(svg.into())),
            Self::Pdf => svg2pdf::to_pdf(
                &parsed()?,
                Default::default(),
                svg2pdf::PageOptions { dpi: SVG_DPI },
            )
            .map(Some)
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
                Ok(Some(pixmap.encode_png()?))
            }
        }
    }
}
