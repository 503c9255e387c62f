//! The flags that change what specs compute and draw.

use clap::Args;
use linkcast_engine::Settings;
use linkcast_figures::{Format, Look};
use linkcast_io::Duration;
use linkcast_spec::Override;

use super::{General, ProtocolFlags};

#[derive(Args)]
pub struct Changes {
    /// Override a setting (targets=100), a model parameter (sd.tau=[0.1,1]) or any dotted key; repeatable
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<Override>,
    /// Add a model, such as mine.py:PowerLaw, to every experiment; repeatable
    #[arg(long = "model", value_name = "MODEL")]
    more_models: Vec<String>,
    /// The width of a step, for every data set
    #[arg(long, value_name = "WIDTH")]
    bin: Option<Duration>,
    #[command(flatten)]
    protocol: ProtocolFlags,
}

impl Changes {
    /// Every flag that changes the specs, as a `--set`.
    pub fn overrides(&self, general: &General) -> Vec<Override> {
        let flags = Settings { bin: self.bin.clone(), ..self.protocol.settings() };
        // Scripts give every command their seed, whether or not it draws anything.
        let seed = Override::of(&general.settings(&[])).into_iter().map(Override::preset);
        let models =
            (!self.more_models.is_empty()).then(|| Override::more_models(&self.more_models));
        Override::of(&flags)
            .into_iter()
            .chain(models)
            .chain(seed)
            .chain(self.overrides.clone())
            .collect()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Figures and tables")]
pub struct Drawing {
    /// Make only the tables and figures whose names begin so, and leave the folder's others; repeatable
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// Formats besides SVG and CSV: pdf and png for figures, tex for tables
    #[arg(long = "format", value_name = "pdf,png,tex", value_delimiter = ',')]
    pub formats: Vec<Format>,
    /// The width of each figure, such as 85 for a journal's column [default: 180, or 120 for one panel]
    #[arg(long, value_name = "MM", alias = "width")]
    width_mm: Option<f64>,
    /// The size of their text [default: 8]
    #[arg(long, value_name = "POINTS", alias = "font-size")]
    font_pt: Option<f64>,
    /// The number of panels side by side [default: as many as suit the width]
    #[arg(long, value_name = "N")]
    panel_columns: Option<usize>,
    /// The ends of the horizontal axes
    #[arg(long, value_name = "LOW,HIGH", value_parser = ends, allow_hyphen_values = true)]
    x_limits: Option<[f64; 2]>,
    /// The ends of the vertical axes
    #[arg(long, value_name = "LOW,HIGH", value_parser = ends, allow_hyphen_values = true)]
    y_limits: Option<[f64; 2]>,
}

fn ends(text: &str) -> Result<[f64; 2], &'static str> {
    let parse =
        |(low, high): (&str, &str)| Some([low.trim().parse().ok()?, high.trim().parse().ok()?]);
    text.split_once(',').and_then(parse).ok_or("expected two numbers, as in 0,1")
}

impl Drawing {
    pub fn look(&self) -> Look {
        let Self { width_mm, font_pt, panel_columns, x_limits, y_limits, .. } = *self;
        Look { width_mm, font_pt, panel_columns, x_limits, y_limits }
    }
}
