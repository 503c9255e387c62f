use linkcast_network::NodeId;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::Reason;
use super::value::Value;
use crate::error::quoted;
use linkcast_tables::spreadsheet;

const ITEM: &str = "item_";

/// Numbers the ids of a file. They are text, and keep their spelling.
#[derive(Default)]
pub struct Ids {
    /// Spellings of up to seven bytes, packed with their length.
    short: FxHashMap<u64, NodeId>,
    long: FxHashMap<Box<[u8]>, NodeId>,
    by_whole: FxHashMap<i64, NodeId>,
    by_name: FxHashMap<String, NodeId>,
    has_items: bool,
    pub names: Vec<String>,
}

impl Ids {
    #[inline(always)]
    pub fn number(&mut self, value: Value<'_>) -> Reason<NodeId> {
        match value {
            Value::Text(text) => self.number_of_text(text),
            _ => match value.whole().and_then(|whole| self.by_whole.get(&whole)) {
                Some(&number) => Ok(number),
                None => self
                    .number_of_text(&value.text())
                    .inspect(|&number| self.by_whole.extend(value.whole().zip(Some(number)))),
            },
        }
    }

    /// Item 3 is not user 3.
    pub fn number_of_item(&mut self, value: Value<'_>) -> Reason<NodeId> {
        let text = value.text();
        self.number_of_text(
            &[if text.is_empty() { &[][..] } else { ITEM.as_bytes() }, &text].concat(),
        )
        .inspect(|_| self.has_items = true)
    }

    /// Gives the items their own ids back unless a user has one of them, and then says so.
    pub fn settle_items(&mut self) -> Option<String> {
        let items = || {
            self.names.iter().filter(|_| self.has_items).filter_map(|name| name.strip_prefix(ITEM))
        };
        if let Some(shared) = items().filter(|&id| self.by_name.contains_key(id)).min() {
            return Some(format!(
                "the ids of users and items overlap, so item {shared} is called {ITEM}{shared} to keep it apart from user {shared}"
            ));
        }
        self.names
            .iter_mut()
            .filter(|name| self.has_items && name.starts_with(ITEM))
            .for_each(|name| _ = name.drain(..ITEM.len()));
        None
    }

    #[inline(always)]
    fn number_of_text(&mut self, cell: &[u8]) -> Reason<NodeId> {
        let packed =
            (cell.len() < 8).then(|| cell.iter().fold(1, |key, &byte| key << 8 | u64::from(byte)));
        let known = match packed {
            Some(key) => self.short.get(&key),
            None => self.long.get(cell),
        };
        match known {
            Some(&number) => Ok(number),
            None => self.add(cell, packed),
        }
    }

    #[cold]
    fn add(&mut self, cell: &[u8], packed: Option<u64>) -> Reason<NodeId> {
        let text = std::str::from_utf8(cell).map_err(|_| {
            format!(
                "the id {} is not UTF-8; name the file's encoding, as in --encoding windows-1252",
                quoted(cell)
            )
        })?;
        let name = spreadsheet::unguard(
            text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}".contains(c)),
        );
        if name.is_empty() {
            return Err("the row lacks an id; fill it in, or skip such rows with --where \"i != '' and j != ''\"".into());
        }
        if spreadsheet::is_error(cell) {
            return Err(format!(
                "`{name}` is a spreadsheet's error, not an id; correct or delete the row"
            ));
        }
        if super::number::is_abbreviated(cell) {
            return Err(format!(
                "the id `{name}` has lost digits in a spreadsheet; format the column as text and export it again"
            ));
        }
        // An accent can be part of its letter or follow it, and looks the same.
        let name = &*name.nfc().collect::<String>();
        let twin = name.strip_suffix(".0").map_or_else(|| format!("{name}.0"), String::from);
        if self.by_name.contains_key(&twin) && name.parse::<f64>().is_ok() {
            return Err(format!(
                "the ids `{name}` and `{twin}` may or may not be one person; write the ids alike, without decimals"
            ));
        }
        let number = *self.by_name.entry(name.into()).or_insert_with(|| {
            self.names.push(name.into());
            self.names.len() as NodeId - 1
        });
        match packed {
            Some(key) => self.short.insert(key, number),
            None => self.long.insert(cell.into(), number),
        };
        Ok(number)
    }
}
