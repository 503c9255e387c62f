//! One recording, as different people and programs save it.

use serde_json::json;

use crate::{assert_refused, listed, read};

const CONTACTS: &str = "0 a b / 20 b c / 1040 a c";

#[test]
fn layouts_headers_and_clutter() {
    for text in [
        "t,i,j\n0,a,b\n20,b,c\n1040,a,c\n",
        "Time (s);Source ID;Target ID;\r\n0;a;b;\r\n20;b;c;\r\n;;;\r\n1040;a;c;\r\n",
        "node1\tnode2\ttimestamp\tnote\ra\tb\t0\tfirst one\rb\tc\t20\ra\tc\t1040\t\"two\nlines\"",
        "  0   a\tb  \n\n20 b c # inline\n% comment\n1040 \"a\" c\n\u{1a}",
        "Contacts, ward 3, 2024\n\nTIME, FROM, TO\n0, \"a\", \"b\"\n20, b, c\nTIME, FROM, TO\n1040, a\u{a0}, c",
        "sep=;\n\"t\";\"i\";\"j\"\n\"0,0\";\"a\";\"b\"\n\"20,0\";\"b\";\"c\"\n\"1.040,0\";\"a\";\"c\"",
        "\"t\" \"i\" \"j\"\n\"1\" 0 \"a\" \"b\"\n\"2\" 20 \"b\" \"c\"\n\"3\" 1040 \"a\" \"c\"",
        ",u,i,ts,label\n0,a,b,0.0,0\n1,b,c,2e1,0\n2,a,c,1040.0,0",
        "Ward contacts\n0|a|b\n20|b|c\n1 040|a|c",
        "\"t,i,j\"\n\"0,a,b\"\n\"20,b,c\"\n\"1040,a,c\"",
        "0 a b;;\n20 b c;;\n1040 a c;;",
        "Zeit;Wer;Wen\n0;a;b\n20;b;c\n1040;a;c",
        "a b 1 0\nb c 1 20\na c 1 1040",
    ] {
        assert_eq!(
            read(text, json!({})).map(|loaded| listed(&loaded)).as_deref(),
            Ok(CONTACTS),
            "{text}"
        );
    }
}

#[test]
fn columns_by_position_name_or_role() {
    let text = "who,x,whom,at\na,9,b,0\nb,9,c,20\na,9,c,1040";
    for columns in ["i,_,j,t", "at,who,whom", "j=WHO, i=whom, t=at"] {
        assert_eq!(listed(&read(text, json!({ "columns": columns })).unwrap()), CONTACTS);
    }
    assert_refused(read(text, json!({ "columns": "i,j" })), &["must name"]);
}

#[test]
fn encodings() {
    let text = "t,i,j\r\n0,Zoë,李\r\n";
    let little: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes(), &little, &big] {
        assert_eq!(listed(&read(bytes, json!({})).unwrap()), "0 Zoë 李");
    }
    assert_refused(read(&little[2..], json!({})), &["--encoding"]);
    assert_refused(read(b"t,i,j\n0,Zo\xeb,b", json!({})), &["line 2", "--encoding"]);
    assert_eq!(
        listed(&read(b"t,i,j\n0,Zo\xeb,b", json!({ "encoding": "windows-1252" })).unwrap()),
        "0 Zoë b"
    );
}

#[test]
fn date_times() {
    for [first, second] in [
        ["2024-02-01 09:05:00", "2024-02-13T21:05:20"],
        ["01/02/2024 09:05", "13/02/2024 21:05:20"],
        ["2/1/24 9:05:00 AM", "2/13/24 9:05:20 PM"],
        ["01.02.2024 09:05:00,0", "13.02.2024 21:05:20,0"],
        ["202402010905", "20240213210520"],
        ["01feb2024 09:05:00", "13feb2024 21:05:20"],
        ["1 Feb 2024 09:05", "February 13, 2024 21:05:20"],
    ] {
        let loaded = read(format!("t;i;j\n{first};a;b\n{second};a;b"), json!({})).unwrap();
        assert_eq!(listed(&loaded), "2024-02-01T09:05:00 a b / 2024-02-13T21:05:20 a b");
    }
    for text in [
        "2024-02-01 09:05:00 a b",
        "date,time,i,j\n2024-02-01,09:05,a,b",
        "date time i j\n2024-02-01 09:05 a b",
    ] {
        assert_eq!(
            read(text, json!({})).map(|loaded| listed(&loaded)).as_deref(),
            Ok("2024-02-01T09:05:00 a b"),
            "{text}"
        );
    }
}

#[test]
fn units_of_time() {
    let serials = "45355.375694444,a,b\n45355.375925926,a,b\n45355.37616,a,b";
    assert_refused(read(serials, json!({ "bin": "20s" })), &["--time-unit"]);
    assert_refused(read(serials, json!({ "bin": "20s", "time_unit": "d" })), &["drift"]);
    let dated = read(serials, json!({ "bin": "20s", "time_unit": "excel" })).unwrap();
    assert_eq!(
        listed(&dated),
        "2024-03-04T09:01:00 a b / 2024-03-04T09:01:20 a b / 2024-03-04T09:01:40 a b"
    );
    let rows = "1700000000000,a,b\n1700000019000,a,b\n1700000020000,a,b";
    assert_refused(read(rows, json!({ "bin": "20s" })), &["--time-unit"]);
    for (header, unit) in [("", json!("ms")), ("time_ms,i,j\n", json!(null))] {
        let loaded =
            read(format!("{header}{rows}"), json!({ "bin": "20s", "time_unit": unit })).unwrap();
        assert_eq!(listed(&loaded), "1700000000000 a b / 1700000020000 a b");
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_the_way_out() {
    for (text, hints) in [
        ("1 2 3\n2 3 1\n3 1 2", &["--columns i,j,t or --columns t,i,j"][..]),
        ("01/02/2024 09:00,a,b\n02/02/2024 09:00,a,b", &["line 1", "--date-order"]),
        ("t;i;j\n980;a;b\n1.020;a;b", &["line 3", "--decimal"]),
        ("day,time,i,j\n1,10,a,b\n1,90000,a,b\n2,20,a,b", &["line 3", "time of day"]),
        ("980 a b\n1.020 a b", &["line 2", "--decimal"]),
        ("0 a b,x\n20 b c,y", &["line 1", "one separator"]),
        ("t,i,j\n0,5,a,b", &["line 2", "4 fields"]),
        ("0 a b\n20 Jan Smit b\n40 a b", &["line 2", "4 fields"]),
        ("time,timestamp,i,j\n0,5,a,b", &["`time`", "`timestamp`", "--columns"]),
        ("i,j,weight\na,b,1", &["time", "--columns"]),
        ("t,i,j\n0,7,8\n20,8,7.0", &["line 3", "`7.0`"]),
        ("t,i,j\n1.38598E+09,a,b", &["line 2", "spreadsheet"]),
        ("i,j,t\na,b,0\n#7,b,20", &["line 3", "`#7`"]),
        ("day,time,i,j\nMon,09:00,a,b\nTue,09:00,a,b", &["line 2", "the day `Mon`"]),
    ] {
        assert_refused(read(text, json!({})), hints);
    }
    assert_eq!(
        listed(&read("01/02/2024 09:00,a,b", json!({ "date_order": "mdy" })).unwrap()),
        "2024-01-02T09:00:00 a b"
    );
    assert_eq!(
        listed(&read("t;i;j\n1.020;a;b", json!({ "decimal": "comma" })).unwrap()),
        "1020 a b"
    );
}

#[test]
fn numeric_layouts_are_told_by_the_ids_they_share() {
    let rows = || (0..200).map(|row| (row / 2 * 20, row * 7 % 13, (row * 7 + 1 + row % 5) % 13));
    let file = |line: fn((i32, i32, i32)) -> String| {
        read(rows().map(line).collect::<String>(), json!({ "bin": 20 }))
            .map(|loaded| listed(&loaded))
    };
    let expected = file(|(t, i, j)| format!("{t} {i} {j}\n")).unwrap();
    assert_eq!(file(|(t, i, j)| format!("{i} {j} {t}\n")).unwrap(), expected);
    assert_eq!(file(|(t, i, j)| format!("{i} {j}\t{} {t}\n", 1 + i % 2)).unwrap(), expected);
    assert_eq!(file(|(t, i, j)| format!("{i} {j} {t} {}\n", t + i % 2 * 15)).unwrap(), expected);
    // Steps that share their numbers with one side of a bipartite network look like ids.
    let bipartite: String =
        rows().map(|(t, i, j)| format!("{} {i} {}\n", t / 160, 100 + j)).collect();
    assert_refused(read(bipartite, json!({})), &["--columns t,i,j"]);
}

#[test]
fn counted_days_and_durations() {
    for text in [
        "day,time,i,j
0,09:00,a,b
1,09:00,a,b",
        "t,i,j
0 days 09:00:00,a,b
1 day 09:00:00,a,b",
        "day,t,i,j
0,32400,a,b
1,118800,a,b",
    ] {
        assert_eq!(
            read(text, json!({})).map(|loaded| listed(&loaded)).as_deref(),
            Ok("32400 a b / 118800 a b"),
            "{text}"
        );
    }
    for text in [
        "start,i,j,duration
10,a,b,25",
        "time,end_time,i,j
10,35,a,b",
    ] {
        assert_eq!(listed(&read(text, json!({ "bin": 20 })).unwrap()), "10 a b / 30 a b");
    }
}

#[test]
fn what_may_not_be_meant_gets_a_note() {
    for (text, hint) in [
        (
            "t,i,j
0,a,NA",
            "j != NA",
        ),
        (
            "t,i,j,duration
0,a,b,60",
            "--columns start,i,j,duration",
        ),
        (
            "t,i,j,gap,member
0,a,b,1,1",
            "member == 1",
        ),
    ] {
        let notes =
            linkcast_io::Recording::read(&crate::source(text), &Default::default()).unwrap().notes;
        assert!(notes.len() == 1 && notes[0].contains(hint), "{notes:?}");
    }
}
