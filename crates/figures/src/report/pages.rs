//! The Markdown and HTML pages. Everything from a spec or a data file is escaped in both.

use anyhow::Result;
use base64::Engine;
use linkcast_io::Table;
use minijinja::{AutoEscape, Environment, context};
use serde::Serialize;

use super::{Item, Report, Section, display_cells};
use crate::Legend;

/// Pages show this many rows of a table; the CSV has them all.
const MAX_ROWS: usize = 200;

#[derive(Serialize)]
pub struct Part {
    pub report: Report,
    /// The way to its folder from the page.
    pub prefix: String,
    pub sections: Vec<(Section, Vec<Block>)>,
}

#[derive(Serialize)]
pub struct Block {
    pub item: Item,
    pub svg: Option<String>,
    cells: Vec<Vec<String>>,
    hidden_rows: usize,
}

impl Block {
    pub fn new(item: &Item, svg: Option<String>, table: &Table, legend: &Legend) -> Self {
        let mut cells = if svg.is_some() { Vec::new() } else { display_cells(table, legend) };
        let hidden_rows = cells.len().saturating_sub(MAX_ROWS + 1);
        cells.truncate(MAX_ROWS + 1);
        Self { item: item.clone(), svg, cells, hidden_rows }
    }
}

fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(if c.is_control() { ' ' } else { c }),
        }
    }
    escaped
}

fn url_path(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/_-.".contains(&byte);
    text.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect()
}

pub fn render(parts: &[Part]) -> Result<Vec<(String, Vec<u8>)>> {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.set_auto_escape_callback(|name| {
        if name.ends_with(".html") { AutoEscape::Html } else { AutoEscape::None }
    });
    environment.add_filter("md", markdown);
    environment.add_filter("url", url_path);
    environment.add_filter("base64", |text: &str| base64::prelude::BASE64_STANDARD.encode(text));
    let templates = [
        ("README.md", include_str!("page.md.jinja")),
        ("report.html", include_str!("page.html.jinja")),
    ];
    let page = |(name, source): (&str, &str)| {
        Ok((name.into(), environment.render_named_str(name, source, context! { parts })?.into()))
    };
    templates.into_iter().map(page).collect()
}
