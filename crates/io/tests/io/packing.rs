use proptest::prelude::*;
use proptest::test_runner::RngSeed;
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
fn a_password_is_named() {
    let mut bytes = zip(&[("rows", TEXT)]);
    // The flag of encryption, in the member's header and in the directory.
    let directory = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    [6, directory + 8].into_iter().for_each(|at| bytes[at] |= 1);
    assert_refused(read(bytes, json!({})), &["password"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(600) })]

    #[test]
    fn a_flipped_bit_gives_an_error_or_the_right_contacts(container in 0..4_usize, place: prop::sample::Index, bit in 0..8) {
        let text: String = (0..60).map(|row| format!("{} p{} q{}\n", row * 20, row % 7, row % 11)).collect();
        let mut bytes = match container {
            0 => gzip(text.as_bytes()),
            1 => zip(&[("rows", &text)]),
            2 => tar_gz(&[("licensed_nurses.csv", &text)]),
            _ => gzip(&zip(&[("rows", &text)])),
        };
        let (right, at) = (listed(&read(&bytes, json!({})).unwrap()), place.index(bytes.len()));
        bytes[at] ^= 1_u8 << bit;
        let found = read(bytes, json!({})).map(|loaded| listed(&loaded));
        prop_assert!(found.ok().is_none_or(|found| found == right));
    }
}
