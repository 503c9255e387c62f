use linkcast_io::{Recording, limits};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::{assert_refused, read, sizes, source};

#[test]
fn broken_files_are_named_for_what_they_lack() {
    for (text, hints) in [
        ("", &["no rows"][..]),
        ("# only a comment\n", &["no rows"]),
        ("t,i,j\n", &["no contacts"]),
        ("a b\nb c", &["three fields"]),
        ("a b c\nb c d", &["no time column"]),
        ("t,i,j\n0,a,b\n20,,b", &["line 3", "lacks an id"]),
        ("t,i,j\n0,a,b\n20,a", &["line 3", "lacks an id"]),
        ("t,i,j\n0,a,b\n,a,b", &["line 3", "no time"]),
        ("t,i,j\n#N/A,a,b\n0,a,b", &["line 2", "`#N/A`"]),
        ("i,j,t\na,b,0\na,#REF!,20", &["line 3", "`#REF!`"]),
        ("t,i,j\n0,a,b\nNaN,a,b", &["line 3", "`NaN`"]),
        ("t,i,j\n0,a,b\n20,\"a,b\n40,a,b", &["line 3", "never closed"]),
        ("t,i,j\n0.000000001,a,b\n99999999999,a,b", &["line 3", "18 digits"]),
    ] {
        assert_refused(read(text, json!({})), hints);
    }
    let scored = Recording::read_scored(&source("t,i,j,score\n0,a,b,nan"), &Default::default());
    assert!(scored.unwrap_err().0.contains("line 2: the score `nan`"));
}

#[test]
fn input_past_a_limit_is_refused() {
    let long_line = format!("0 a b\n20 a b\n40 a {}", "b".repeat(limits::LINE_BYTES));
    assert_refused(read(long_line, json!({})), &["line 3", "limit"]);
    assert_refused(
        read("i,j,start,end\na,b,0,900000000000", json!({ "bin": 1 })),
        &["900000000000 contacts", "limit"],
    );
}

#[test]
fn line_breaks_survive_the_edges_of_the_buffer() {
    let rows = 200_000;
    let text: String = (0..rows).map(|row| format!("{row},a,b\r\n")).collect();
    assert_eq!(sizes(&read(&text, json!({})).unwrap())[3], rows);
    assert_refused(read(text + "x,a,b", json!({})), &[&format!("line {}", rows + 1)]);
}

fn pieces() -> impl Strategy<Value = Vec<u8>> {
    let words = "t|i|j|start|end|date|time|0|7|20|-3|1.5|1,5|1e99|1e-99|999999999999999999|-999999999999999999|2024-02-30|2024-02-01|01/02/03|\
        9:05|25:00|+01:00|PM|a|é|李|#|%|\"|'|=| | |,|,|,|;|\t|\n|\n|\n|\r|\u{feff}|\u{1a}|0,a,b\n|a b 0 9\n|t,i,j\n";
    let word = prop::sample::select(
        words.split('|').map(|word| word.as_bytes().to_vec()).collect::<Vec<_>>(),
    );
    let magic =
        prop::sample::select(vec![&b"\x1f\x8b\x08"[..], b"PK\x03\x04", b"PAR1\x15", b"\xff\xfe"])
            .prop_map(<[u8]>::to_vec);
    let bytes = || prop::collection::vec(any::<u8>(), 0..40);
    prop_oneof![8 => prop::collection::vec(word, 0..40).prop_map(|words| words.concat()), 1 => bytes(), 1 => (magic, bytes()).prop_map(|(a, b)| [a, b].concat())]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(6000) })]

    #[test]
    fn any_bytes_give_a_full_account_or_an_error(bytes in pieces(), setting in 0..5_usize) {
        let settings = [json!({}), json!({}), json!({ "columns": "t,i,j", "where": ["$4 > 1"] }), json!({ "bin": "1d", "keep_empty": true }), json!({ "columns": "i,j,start,end", "bin": 1e9 })];
        _ = Recording::read_scored(&source(&bytes), &Default::default());
        match read(&bytes, settings[setting].clone()) {
            Ok(loaded) => prop_assert_eq!(loaded.rows.read, loaded.rows.kept + loaded.rows.merged + loaded.rows.loops + loaded.rows.filtered),
            Err(message) => prop_assert!(message.starts_with("file: ")),
        }
    }
}
