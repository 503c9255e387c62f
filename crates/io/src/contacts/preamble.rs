//! The lines above the data: a header, or a title.

use super::columns::Columns;
use super::fields::Delimiter;
use super::header::Header;
use super::sample::{Line, Sample, data, usual_width};
use super::time;

/// The line of names above the data. A comment counts only if its names are known or asked for.
pub fn find_header(sample: &Sample<'_>, wanted: Option<&[&str]>) -> Option<Header> {
    let leading = &sample.lines[..sample.leading];
    let is_known = |header: &Header| {
        let is_asked_for =
            |name: &&str| header.find(name.rsplit('=').next().unwrap_or(name)).is_some();
        wanted.is_some_and(|wanted| wanted.iter().all(is_asked_for))
            || (header.times() != Ok(None) && header.ids() != Ok(None))
    };
    // A title may hold a number, but two like lines in a row with one are data.
    let is_data = |pair: &[&Line]| {
        pair.iter().all(|line| line.could_be_data()) && pair[0].fields.len() == pair[1].fields.len()
    };
    let content: Vec<&Line> = leading.iter().filter(|line| !line.is_comment).collect();
    let first_data = content.windows(2).find(|pair| is_data(pair)).map(|pair| pair[0]);
    let first_data =
        first_data.or_else(|| content.iter().copied().rfind(|line| line.could_be_data()));
    let above =
        leading.iter().take_while(|line| first_data.is_none_or(|data| line.number < data.number));
    let above: Vec<&Line> = above.collect();
    let is_names = |line: &&&Line| line.fields.len() >= 3 && !line.could_be_data();
    // Prose in a comment can mention the names, but it has another number of words.
    let fits = |line: &&&Line| {
        !line.is_comment || first_data.is_none_or(|data| data.fields.len() == line.fields.len())
    };
    let known = above
        .iter()
        .rev()
        .filter(is_names)
        .filter(fits)
        .map(|line| Header::new(line))
        .find(is_known);
    known.or_else(|| {
        let line = above.iter().rfind(|line| !line.is_comment).filter(is_names)?;
        // A first row whose time is mistyped or missing still has ids that come again.
        let recurs = |field: &Vec<u8>| {
            !field.is_empty()
                && data(&sample.lines, line.number).iter().any(|row| row.fields.contains(field))
        };
        let is_garbled = |field: &Vec<u8>| field.first().is_some_and(u8::is_ascii_digit);
        let is_like_data =
            first_data.is_none_or(|data| data.fields.len().abs_diff(line.fields.len()) <= 1);
        let is_row = line.fields.iter().any(|field| recurs(field) || is_garbled(field));
        (is_like_data && !is_row).then(|| Header::new(line))
    })
}

/// Without a header: the last of the first lines that cannot be meant as a contact.
pub fn title_lines(sample: &Sample<'_>, columns: &Columns) -> usize {
    let data = data(&sample.lines, 0);
    let is_title = |line: &&Line| {
        let is_id = |at: &usize| {
            data.iter().any(|row| {
                row.number != line.number
                    && columns.ids.iter().any(|&id| row.get(id) == line.get(*at))
            })
        };
        let is_timed = line.get(columns.time).first().is_some_and(u8::is_ascii_digit)
            || time::any_reading(line.get(columns.time)).is_some();
        let has_row_shape =
            line.fields.len() == usual_width(&data) && sample.delimiter != Delimiter::Blanks;
        line.is_comment || !(is_timed || has_row_shape || columns.ids.iter().any(is_id))
    };
    let titles = sample.lines.iter().take_while(is_title).filter(|line| !line.is_comment);
    titles.last().filter(|_| !data.is_empty()).map_or(0, |line| line.number)
}
