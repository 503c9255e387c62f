//! Parquet, whose columns keep their names and types.

use polars::prelude::*;
use serde_json::json;

use crate::{assert_refused, listed, read};

fn parquet(columns: Vec<Column>) -> Vec<u8> {
    let (mut bytes, mut frame) = (Vec::new(), DataFrame::new(columns[0].len(), columns).unwrap());
    ParquetWriter::new(&mut bytes).finish(&mut frame).unwrap();
    bytes
}

fn rows(columns: Vec<Column>) -> String {
    listed(&read(parquet(columns), json!({})).unwrap())
}

fn with_ids(mut times: Vec<Column>) -> Vec<Column> {
    times.extend([Column::new("i".into(), ["a", "a"]), Column::new("j".into(), ["b", "c"])]);
    times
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
    let bytes = parquet(columns);
    assert_eq!(
        listed(&read(&bytes, json!({})).unwrap()),
        "2023-11-14T22:13:20 007 7 / 2023-11-14T22:13:40.5 #a,b 8"
    );
    assert_refused(read(&bytes[..bytes.len() - 9], json!({})), &["cut off or damaged"]);
}

#[test]
fn binary_and_decimal_ids_stay_distinct() {
    let time = Column::new("t".into(), [0, 20]);
    let addresses = Column::new("i".into(), [&b"\xff\x01"[..], b"\xfe\x01"]);
    let decimals = Column::new("j".into(), [9_007_199_254_740_993_i64, 9_007_199_254_740_992])
        .cast(&DataType::Decimal(20, 0));
    assert_eq!(
        rows(vec![time, addresses, decimals.unwrap()]),
        "0 0xff01 9007199254740993 / 20 0xfe01 9007199254740992"
    );
}

#[test]
fn names_are_never_a_contact() {
    let columns = vec![
        Column::new("0".into(), [0, 20]),
        Column::new("1".into(), ["a", "a"]),
        Column::new("2".into(), ["b", "c"]),
    ];
    assert_eq!(rows(columns), "0 a b / 20 a c");
}

#[test]
fn times_of_every_type_are_read() {
    let typed = |name: &str, counts: [i64; 2], kind: DataType| {
        Column::new(name.into(), counts).cast(&kind).unwrap()
    };
    let date = || Column::new("date".into(), [19_786, 19_787]).cast(&DataType::Date).unwrap();
    let clock = typed("time", [9 * 3_600_000_000_000; 2], DataType::Time);
    for time in [Column::new("time".into(), ["09:00", "09:00"]), clock] {
        assert_eq!(
            rows(with_ids(vec![date(), time])),
            "2024-03-04T09:00:00 a b / 2024-03-05T09:00:00 a c"
        );
    }
    let days = typed("time_ms", [0, 86_400_000], DataType::Duration(TimeUnit::Milliseconds));
    assert_eq!(rows(with_ids(vec![days])), "0 a b / 86400 a c");
    assert_eq!(rows(with_ids(vec![Column::new("t".into(), [1.0, 1.025])])), "1 a b / 1.025 a c");
    assert_refused(
        read(parquet(with_ids(vec![Column::new("t".into(), [Some(1), None])])), json!({})),
        &["row 2", "no time"],
    );
}

#[test]
fn unused_columns_may_be_of_any_type() {
    let list =
        Column::new("tags".into(), [Series::new("".into(), [1]), Series::new("".into(), [2, 3])]);
    assert_eq!(rows(with_ids(vec![list, Column::new("t".into(), [0, 20])])), "0 a b / 20 a c");
}
