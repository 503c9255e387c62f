//! One synthetic recording, `base.csv`, in the shapes in which studies publish theirs.

use linkcast_io::Recording;
use serde_json::json;

use crate::{assert_refused, listed, read, sizes, source};

const BASE: [usize; 4] = [10, 20, 312, 566];

fn case(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn notes(bytes: impl AsRef<[u8]>) -> String {
    Recording::read(&source(bytes), &Default::default()).unwrap().notes.join("\n")
}

#[test]
fn every_shape_gives_the_same_contacts() {
    for (name, settings) in [
        ("base.csv", json!({})),
        ("date_and_time.csv", json!({})),
        ("day_and_seconds.csv", json!({})),
        ("weekday_names.csv", json!({})),
        ("plus_minus_events.txt", json!({ "bin": 1 })),
        ("up_down_events.txt", json!({ "bin": "5min" })),
        ("closed_intervals.csv", json!({ "bin": 1, "closed_ends": true })),
        ("durations_no_header.csv", json!({ "bin": "5min", "columns": "i,j,start,duration" })),
    ] {
        assert_eq!(read(case(name), settings).map(|loaded| sizes(&loaded)), Ok(BASE), "{name}");
    }
}

#[test]
fn a_day_joins_its_time_of_day() {
    assert_eq!(sizes(&read(case("day_and_hour.csv"), json!({})).unwrap())[2..], [32, 165]);
    for (text, expected) in [
        ("day,time,i,j\n0,4000,a,b\n1,20,a,b", "4000 a b / 86420 a b"),
        ("day,time_min,i,j\n0,2,a,b\n1,1,a,b", "120 a b / 86460 a b"),
        ("date,hour,i,j\n2024-03-04,9,a,b", "2024-03-04T09:00:00 a b"),
        (
            "2024-03-04,09:30,a,b\n2024-03-05,09:00,a,c",
            "2024-03-04T09:30:00 a b / 2024-03-05T09:00:00 a c",
        ),
    ] {
        assert_eq!(read(text, json!({})).map(|loaded| listed(&loaded)).as_deref(), Ok(expected));
    }
    let first_day: String =
        (0..200_000).map(|row| format!("0,{},a,b\n", 3000 + row / 100)).collect();
    assert_eq!(sizes(&read(format!("day,t,i,j\n{first_day}1,5,a,b"), json!({})).unwrap())[2], 2001);
    let unnamed = String::from_utf8(case("day_and_seconds.csv"))
        .unwrap()
        .split_once('\n')
        .unwrap()
        .1
        .to_owned();
    assert_refused(read(&unnamed, json!({})), &["--columns date,t,i,j"]);
    assert_eq!(sizes(&read(&unnamed, json!({ "columns": "date,t,i,j" })).unwrap()), BASE);
    assert_refused(read("day,hour,minute,i,j\n1,9,30,a,b", json!({})), &["`hour`", "`minute`"]);
}

#[test]
fn intervals_say_how_their_ends_are_read() {
    assert!(notes(case("closed_intervals.csv")).contains("--closed-ends"));
    let rows = |text: &str| listed(&read(text, json!({ "bin": 1 })).unwrap());
    assert_eq!(rows("i,j,first_step,last_step\na,b,1,2"), "1 a b / 2 a b");
    for open in ["NA", "", "Inf"] {
        assert_eq!(
            rows(&format!("i,j,start,stop\na,b,1,{open}\nc,d,1,3")),
            "1 a b / 1 c d / 2 a b / 2 c d"
        );
        assert_eq!(
            rows(&format!("i,j,start,stop\na,b,1,{open}\nc,d,2,{open}")),
            "1 a b / 2 a b / 2 c d"
        );
    }
    let closed_only =
        read(case("open_spells.csv"), json!({ "bin": 1, "where": ["stop != NA"] })).unwrap();
    assert!(
        closed_only.rows.filtered > 0 && notes(case("open_spells.csv")).contains("run to the end")
    );
    assert_refused(read(case("base.csv"), json!({ "closed_ends": true })), &["no effect"]);
}

#[test]
fn a_duration_has_its_own_unit() {
    for duration in
        ["duration (min)\n2024-03-04 09:00,a,b,2", "duration\n2024-03-04 09:00,a,b,00:02:00"]
    {
        assert_eq!(
            sizes(&read(format!("start,i,j,{duration}"), json!({ "bin": "1min" })).unwrap())[3],
            2
        );
    }
    assert!(notes(case("durations_no_header.csv")).contains("--columns i,j,start,duration"));
}

#[test]
fn users_and_items_stay_apart() {
    assert_eq!(sizes(&read(case("users_and_items.csv"), json!({})).unwrap())[..2], [14, 17]);
    assert_eq!(listed(&read("user,item,time\n1,2,0", json!({})).unwrap()), "0 1 2");
}

#[test]
fn further_headers_are_understood() {
    assert_eq!(sizes(&read(case("calls_header.csv"), json!({})).unwrap())[..3], [94, 88, 300]);
    assert_eq!(
        Recording::read(&source(case("partner_header.tsv")), &Default::default()).unwrap().columns,
        "_,_,i,j,start,end"
    );
    assert_refused(
        read("x,y,z,start,end\n1,2,3,4,9", json!({})),
        &["the two ids", "start=start,end=end,i=NAME"],
    );
    assert_refused(read(case("no_partner.csv"), json!({})), &["--where \"i != '' and j != ''\""]);
    assert!(
        read(case("no_partner.csv"), json!({ "where": ["i != '' and j != ''"] }))
            .unwrap()
            .rows
            .filtered
            > 0
    );
}

#[test]
fn a_list_within_a_field_is_no_row() {
    for text in
        ["t,i,j,tags\n0,a,b,\"x;y;z\"", "t,i,j,tags\n0,a,b,x;y;z", "t,i,j,tags\n0,a,b,\"1;2;3\""]
    {
        assert_eq!(
            read(text, json!({})).map(|loaded| listed(&loaded)).as_deref(),
            Ok("0 a b"),
            "{text}"
        );
    }
    assert_eq!(listed(&read("0:a:b", json!({ "delimiter": ":" })).unwrap()), "0 a b");
    assert_refused(read("0,a,b", json!({ "delimiter": "x" })), &["--delimiter"]);
}

#[test]
fn a_time_of_day_that_may_not_be_seconds_needs_its_unit() {
    for (late, early, unit) in [
        ("0930", "0900", "hhmm"),
        ("930", "900", "hhmm"),
        ("093000", "090000", "hhmmss"),
        ("9.5", "9", "h"),
    ] {
        let text = format!("date,time,i,j\n20240304,{late},a,b\n20240305,{early},a,b");
        assert_refused(read(&text, json!({})), &["--time-unit", unit]);
        assert_eq!(
            listed(&read(&text, json!({ "time_unit": unit })).unwrap()),
            "2024-03-04T09:30:00 a b / 2024-03-05T09:00:00 a b"
        );
    }
    assert_refused(
        read("month,day,time,i,j\n5,31,09:00,a,b\n6,1,09:00,a,b", json!({})),
        &["`month`"],
    );
}

#[test]
fn further_spellings_of_dates_and_units() {
    for (time, settings) in [
        ("05/15/2023 09:00\u{202f}AM", json!({})),
        ("Mon May 15 09:00:00 2023", json!({})),
        ("23-05-15 09:00", json!({ "date_order": "ymd" })),
    ] {
        assert_eq!(
            listed(&read(format!("time,i,j\n{time},a,b"), settings).unwrap()),
            "2023-05-15T09:00:00 a b"
        );
    }
    assert_refused(read("time,i,j\n23-05-15 09:00,a,b", json!({})), &["--date-order ymd"]);
    for name in ["duration_mins", "durationMin", "dur_min", "duration_in_minutes", "DURATION_MIN"] {
        assert_eq!(
            sizes(&read(format!("start,i,j,{name}\n0,a,b,2"), json!({ "bin": 60 })).unwrap())[3],
            2,
            "{name}"
        );
    }
}

#[test]
fn filters_take_days_local_times_and_missing_ones() {
    let kept = |text: &str, condition: &str| {
        read(text, json!({ "where": [condition] })).unwrap().rows.kept
    };
    assert_eq!(
        kept("date,time,i,j\n2024-03-04,09:00,a,b\n2024-03-05,08:00,a,b", "date >= 2024-03-05"),
        1
    );
    assert_eq!(
        kept(
            "t,i,j\n2024-03-04T09:00+02:00,a,b\n2024-03-04T10:00+02:00,a,b",
            "t >= 2024-03-04 10:00"
        ),
        1
    );
    assert_eq!(kept("t,i,j\n0,a,b\n,a,b", "t != ''"), 1);
}
