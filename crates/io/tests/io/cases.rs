//! Small inputs of the kinds that have broken other temporal-network tools.

use linkcast_io::RowCounts;
use serde_json::json;

use crate::{assert_refused, listed, read, sizes};

#[test]
fn the_origin_of_time_changes_nothing() {
    for origin in [1000, 1_000_001_000] {
        let text = format!("{origin} a b\n{} a b\n{} a b\n", origin + 20, origin + 100);
        assert_eq!(sizes(&read(&text, json!({ "bin": 20 })).unwrap())[2], 3);
        assert_eq!(sizes(&read(&text, json!({ "bin": 20, "keep_empty": true })).unwrap())[2], 6);
    }
    assert_eq!(listed(&read("15 a b\n25 a b", json!({ "bin": 20 })).unwrap()), "15 a b");
    assert_eq!(
        listed(&read("15 a b\n25 a b", json!({ "bin": 20, "align_bins": true })).unwrap()),
        "0 a b / 20 a b"
    );
}

#[test]
fn rows_are_put_in_time_order() {
    assert_eq!(
        listed(&read("40 a b\n0 a b\n20 b c", json!({})).unwrap()),
        "0 a b / 20 b c / 40 a b"
    );
}

#[test]
fn a_change_of_offset_is_no_gap() {
    let text = "2024-03-31T01:59:40+01:00,a,b\n2024-03-31T03:00:00+02:00,a,b";
    let loaded = read(text, json!({ "bin": "20s", "keep_empty": true })).unwrap();
    assert_eq!(listed(&loaded), "2024-03-31T02:59:40+02:00 a b / 2024-03-31T03:00:00+02:00 a b");
    assert_refused(
        read("2024-03-31T01:59:40Z,a,b\n2024-03-31T03:00:00,a,b", json!({})),
        &["line 2", "offset"],
    );
}

#[test]
fn times_are_exact() {
    assert_eq!(
        sizes(&read("1700000000 a b\n1700000020 a b\n1700000040 a b", json!({})).unwrap())[2],
        3
    );
    assert_eq!(
        sizes(&read("0 a b\n0.3 a b", json!({ "bin": 0.1, "keep_empty": true })).unwrap())[2],
        4
    );
    assert_eq!(
        listed(&read("2 a b\n0.30000000000000004 a b\n0.3 b c\n-1.5e-2 a b", json!({})).unwrap()),
        "-0.015 a b / 0.3 a b / 0.3 b c / 2 a b"
    );
}

#[test]
fn ids_are_text() {
    let loaded = read(
        "0 007 7\n0 NA 7\n20 9007199254740993 9007199254740992",
        json!({ "columns": "t,i,j" }),
    )
    .unwrap();
    assert_eq!(listed(&loaded), "0 007 7 / 0 7 NA / 20 9007199254740992 9007199254740993");
    assert_eq!(sizes(&loaded)[..2], [5, 3]);
}

#[test]
fn reversed_and_repeated_rows_merge() {
    let loaded = read("0 a b\n0 b a\n0 a b\n20 b a", json!({})).unwrap();
    assert_eq!(
        (sizes(&loaded), loaded.rows),
        ([2, 1, 2, 2], RowCounts { read: 4, kept: 2, merged: 2, loops: 0, filtered: 0 })
    );
}

#[test]
fn self_loops_leave_no_node_and_no_step() {
    let loaded = read("0 a a\n0 a b\n20 c c\n40 a b", json!({})).unwrap();
    assert_eq!((sizes(&loaded), loaded.rows.loops), ([2, 1, 2, 2], 2));
}

#[test]
fn a_bom_and_quotes() {
    let loaded =
        read("\u{feff}t;i;j\r\n0;\"x;1\";\"y\"\r\n# note\r\n20;y;\"x;1\"\r\n", json!({})).unwrap();
    assert_eq!(listed(&loaded), "0 x;1 y / 20 x;1 y");
    assert_eq!(listed(&read("\u{feff}0,a,b\n20,a,b", json!({})).unwrap()), "0 a b / 20 a b");
}

#[test]
fn a_commented_header_names_the_columns_for_a_filter() {
    let text = "# timestamp,user_a,user_b,rssi\n0,5,-1,0\n0,5,97,-65\n300,5,-2,-70\n300,5,97,-90";
    let loaded = read(text, json!({ "where": ["user_b >= 0 and rssi > -80"] })).unwrap();
    assert_eq!((listed(&loaded), loaded.rows.filtered, loaded.rows.read), ("0 5 97".into(), 3, 4));
    assert_eq!(
        sizes(&read(text, json!({ "where": ["j != -1", "$3 != -2", "t < 300"] })).unwrap())[3],
        1
    );
    assert_refused(read(text, json!({ "where": ["power > 1"] })), &["`power`", "`rssi`"]);
    assert_refused(read(text, json!({ "where": ["rssi > 1 or rssi < -80"] })), &["only `and`"]);
}

#[test]
fn intervals_are_half_open() {
    let settings = json!({ "columns": "i,j,start,end", "bin": 10 });
    let loaded = read("a b 0 30\nb a 20 40\na c 10 10\na b 5 15", settings.clone()).unwrap();
    assert_eq!(listed(&loaded), "0 a b / 10 a b / 10 a c / 20 a b / 30 a b");
    assert_eq!((loaded.rows.kept, loaded.rows.merged), (3, 1));
    assert_refused(read("a b 0 30\na b 30 20", settings), &["line 2", "ends at `20`"]);
    assert_refused(read("i j start end\na b 0 30", json!({})), &["--bin"]);
}

#[test]
fn a_bad_cell_and_a_missing_column_are_named() {
    let text = "when,p,q\n0,a,b\n2O,a,c";
    assert_refused(read(text, json!({})), &["line 3", "`2O`"]);
    assert_refused(read(text, json!({ "columns": "time,p,q" })), &["`time`", "`when`, `p`, `q`"]);
    assert_refused(read("2O,a,c\n0,a,b\n20,a,b", json!({})), &["line 1", "`2O`"]);
    assert_refused(read(",a,c\n0,a,b\n20,a,b", json!({})), &["line 1", "no time"]);
}

#[test]
fn huge_gaps_and_ids_cost_nothing() {
    let text = "0 1 4000000000\n1700000000 1 2";
    assert_eq!(sizes(&read(text, json!({ "columns": "t,i,j" })).unwrap()), [3, 2, 2, 2]);
    assert_refused(
        read(text, json!({ "columns": "t,i,j", "bin": "20s", "keep_empty": true })),
        &["85000001 steps", "limit"],
    );
}
