//! Lists of contacts as CSV. They can be far larger than a result table, so they are streamed.

use std::io::{self, Write};

use linkcast_tables::{Cell, spreadsheet};

/// Writes a header and rows. Text that a spreadsheet would evaluate gets an apostrophe in front.
pub fn write_rows(
    out: impl Write,
    columns: &[&str],
    rows: impl Iterator<Item = Vec<Cell>>,
) -> io::Result<()> {
    let (mut writer, mut number) = (csv_writer(out), Vec::new());
    let write = |row: Vec<Cell>| {
        for cell in row {
            if let Cell::Text(text) = cell {
                writer.write_field(spreadsheet::guard(&text).as_bytes())?;
            } else {
                number.clear();
                write!(number, "{cell}")?;
                writer.write_field(&number)?;
            }
        }
        writer.write_record(None::<&[u8]>)
    };
    let header = columns.iter().map(|&name| name.into()).collect();
    // The kind of an I/O error, such as a closed pipe, must survive.
    [header].into_iter().chain(rows).try_for_each(write).map_err(|error| {
        match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        }
    })?;
    writer.flush()
}

/// Quotes fields that begin a comment, so that linkcast reads them back as data.
fn csv_writer<W: Write>(out: W) -> csv::Writer<W> {
    csv::WriterBuilder::new().comment(Some(b'#')).from_writer(out)
}
