//! The Markdown and HTML pages. Everything from a spec or a data file is escaped in both.

use anyhow::Result;
use base64::Engine;
use linkcast_tables::{Measure, Readable, frame};
use minijinja::{AutoEscape, Environment, context};
use serde::Serialize;

use super::{Item, Part, Report, Section};

/// Pages show this many rows of a table; the CSV has them all.
const MAX_ROWS: usize = 400;

/// A [`Part`] as the templates take it.
#[derive(Serialize)]
struct ShownPart<'a> {
    report: &'a Report,
    prefix: &'a str,
    sections: Vec<ShownSection<'a>>,
    appendices: Vec<ShownSection<'a>>,
    glossary: Vec<Term<'a>>,
}

#[derive(Serialize)]
struct ShownSection<'a> {
    title: &'a str,
    description: &'a str,
    items: Vec<ShownItem<'a>>,
}

#[derive(Serialize)]
struct ShownItem<'a> {
    item: &'a Item,
    svg: Option<&'a String>,
    /// The header first.
    lines: Vec<Vec<String>>,
    hidden_rows: usize,
}

#[derive(Serialize)]
struct Term<'a> {
    label: &'a str,
    measure: &'a Measure,
}

impl Part {
    fn shown(&self) -> ShownPart<'_> {
        let Self { report, prefix, tables, .. } = self;
        let sections = |is_appendix: bool| {
            let chosen =
                report.sections.iter().filter(|section| section.is_appendix == is_appendix);
            chosen.map(|section| self.shown_section(section)).collect()
        };
        let is_shown = |measure: &&Measure| {
            !measure.meaning.is_empty()
                && tables.values().any(|table| frame::has(table, &measure.name))
        };
        let glossary = report
            .measures
            .iter()
            .filter(is_shown)
            .map(|measure| Term { label: report.legend.label(&measure.name), measure });
        ShownPart {
            report,
            prefix,
            sections: sections(false),
            appendices: sections(true),
            glossary: glossary.collect(),
        }
    }

    fn shown_section<'a>(&'a self, section: &'a Section) -> ShownSection<'a> {
        let item = |item: &'a Item| {
            let (svg, table) = (self.figures.get(&item.name), &self.tables[&item.name]);
            let rows = if svg.is_some() { 0 } else { table.height() };
            let lines = Readable::of(&table.head(Some(rows.min(MAX_ROWS))), |_| true)
                .lines(|name| self.report.legend.label(name).into());
            ShownItem { item, svg, lines, hidden_rows: rows.saturating_sub(MAX_ROWS) }
        };
        ShownSection {
            title: &section.title,
            description: &section.description,
            items: section.items.iter().map(item).collect(),
        }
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

/// `README.md` and `report.html`, which show the first part and then the others.
pub fn pages(parts: &[&Part]) -> Result<Vec<(String, Vec<u8>)>> {
    let parts =
        minijinja::Value::from_serialize(parts.iter().map(|part| part.shown()).collect::<Vec<_>>());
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
