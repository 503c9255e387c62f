use polars::prelude::*;
use serde_json::json;

use crate::{assert_refused, gzip, listed, read, tar_gz, zip};

const TEXT: &str = "0 a b\n20 b c\n";

#[test]
fn archives_are_told_by_content() {
    let files = [("d/README.txt", "about"), ("__MACOSX/._rows", "junk"), ("d/rows", TEXT)];
    let joined = [gzip(b"0 a b\n"), gzip(b"20 b c\n")].concat();
    for bytes in [gzip(TEXT.as_bytes()), joined, zip(&files), tar_gz(&files)] {
        assert_eq!(listed(&read(bytes, json!({})).unwrap()), "0 a b / 20 b c");
    }
}

#[test]
fn one_of_several_members_must_be_named() {
    let files = [("d/one", TEXT), ("d/two", "5 x y")];
    for bytes in [zip(&files), tar_gz(&files)] {
        assert_refused(read(&bytes, json!({})), &["--member", "d/one, d/two"]);
        assert_eq!(listed(&read(&bytes, json!({ "member": "two" })).unwrap()), "5 x y");
    }
    assert_refused(
        read(zip(&[("[Content_Types].xml", "")]), json!({})),
        &["save the sheet as CSV"],
    );
}

#[test]
fn a_cut_off_archive_is_never_read_in_part() {
    let long: String = (0..30_000).map(|row| format!("{row} a{} b\n", row * 7919 % 1000)).collect();
    for bytes in [gzip(long.as_bytes()), zip(&[("rows", &long)]), tar_gz(&[("rows", &long)])] {
        assert_refused(read(&bytes[..bytes.len() / 2], json!({})), &["cut off"]);
    }
}

#[test]
fn parquet_keeps_its_types() {
    let moments = Column::new("time".into(), [1_700_000_000_000_i64, 1_700_000_020_500])
        .cast(&DataType::Datetime(TimeUnit::Milliseconds, None));
    let columns = vec![
        Column::new("source".into(), ["007", "#a,b"]),
        Column::new("target".into(), [7_u8, 8]),
        moments.unwrap(),
    ];
    let mut bytes = Vec::new();
    ParquetWriter::new(&mut bytes).finish(&mut DataFrame::new(2, columns).unwrap()).unwrap();
    assert_eq!(
        listed(&read(&bytes, json!({})).unwrap()),
        "2023-11-14T22:13:20 007 7 / 2023-11-14T22:13:40.5 #a,b 8"
    );
    assert_refused(read(&bytes[..bytes.len() - 9], json!({})), &["cut off or damaged"]);
}
