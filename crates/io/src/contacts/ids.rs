use linkcast_network::NodeId;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::Reason;
use crate::error::quoted;
use linkcast_tables::spreadsheet;

/// Numbers the ids of a file. They are text, and keep their spelling.
#[derive(Default)]
pub struct Ids {
    /// Spellings of up to seven bytes, packed with their length.
    short: FxHashMap<u64, NodeId>,
    long: FxHashMap<Box<[u8]>, NodeId>,
    by_name: FxHashMap<String, NodeId>,
    pub names: Vec<String>,
}

impl Ids {
    #[inline]
    pub fn number(&mut self, cell: &[u8]) -> Reason<NodeId> {
        let packed =
            (cell.len() < 8).then(|| cell.iter().fold(1, |key, &byte| key << 8 | u64::from(byte)));
        match packed.map_or_else(|| self.long.get(cell), |key| self.short.get(&key)) {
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
