//! Result tables as LaTeX, for the `booktabs` package.

use anyhow::Result;
use polars::prelude::DataFrame;

use crate::{Cell, Contest, Readable, Shown};

/// A column with text longer than this wraps.
const LONG_TEXT: usize = 45;

/// The letters of linkcast's own labels that pdfLaTeX knows only as mathematics.
const SYMBOLS: [(char, &str); 17] = [
    ('α', r"\alpha"),
    ('β', r"\beta"),
    ('γ', r"\gamma"),
    ('Δ', r"\Delta"),
    ('δ', r"\delta"),
    ('λ', r"\lambda"),
    ('μ', r"\mu"),
    ('ρ', r"\rho"),
    ('σ', r"\sigma"),
    ('τ', r"\tau"),
    ('₀', "_0"),
    ('₁', "_1"),
    ('₂', "_2"),
    ('₃', "_3"),
    ('−', "-"),
    ('≤', r"\leq"),
    ('≥', r"\geq"),
];

/// Text that LaTeX prints as it stands.
fn escaped(text: &str) -> String {
    let one = |c: char| match (c, SYMBOLS.iter().find(|(symbol, _)| *symbol == c)) {
        (_, Some((_, command))) => format!("${command}$"),
        ('&' | '%' | '$' | '#' | '_' | '{' | '}', _) => format!("\\{c}"),
        ('\\', _) => r"\textbackslash{}".into(),
        ('~', _) => r"\textasciitilde{}".into(),
        ('^', _) => r"\textasciicircum{}".into(),
        ('<' | '>' | '|', _) => format!("${c}$"),
        // At the start of a row these would be read as arguments of the line break before them.
        ('[' | '*', _) => format!("{{{c}}}"),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    text.chars().map(one).collect()
}

fn number(spelled: &str) -> String {
    match spelled.split_once('e') {
        Some((digits, power)) => format!(r"{digits}\times10^{{{power}}}"),
        None => spelled.into(),
    }
}

fn cell(shown: &Shown, is_best: bool, label: &dyn Fn(&str) -> String) -> String {
    let value = match shown.value {
        Cell::Integer(_) | Cell::Number(_) if is_best => {
            format!(r"$\mathbf{{{}}}$", number(&shown.spelled))
        }
        Cell::Integer(_) | Cell::Number(_) => format!("${}$", number(&shown.spelled)),
        _ => return escaped(&shown.text(label)),
    };
    match &shown.range {
        Some([low, high]) => {
            format!(r"{value} {{\scriptsize$[{}, {}]$}}", number(low), number(high))
        }
        None => value,
    }
}

/// A `tabular` with each range beside its value, and the winners of the contests in bold.
pub fn write(
    frame: &DataFrame,
    contests: &[Contest],
    label: &dyn Fn(&str) -> String,
) -> Result<String> {
    let Readable { columns, rows } = Readable::of(frame, |_| true);
    let winners =
        contests.iter().map(|contest| contest.winners(frame)).collect::<Result<Vec<_>>>()?.concat();
    let alignment = |at: usize| {
        let texts = rows.iter().filter(|row| matches!(row[at].value, Cell::Text(_)));
        match texts.map(|row| row[at].text(label).chars().count()).max() {
            Some(longest) if longest > LONG_TEXT => r"p{0.35\linewidth}",
            None if rows.iter().all(|row| row[at].range.is_none()) => "r",
            _ => "l",
        }
    };
    let line = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
    let header = line(columns.iter().map(|name| escaped(&label(name))).collect());
    let body = rows.iter().enumerate().map(|(at, row)| {
        line(
            row.iter()
                .zip(&columns)
                .map(|(shown, name)| cell(shown, winners.contains(&(at, name)), label))
                .collect(),
        )
    });
    Ok(format!(
        "% Needs \\usepackage{{booktabs}}.\n\\begin{{tabular}}{{{}}}\n\\toprule\n{header}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n",
        (0..columns.len()).map(alignment).collect::<String>(),
        body.collect::<String>()
    ))
}
