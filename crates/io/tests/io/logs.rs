//! Files that once read wrongly without a word.

use linkcast_io::{Binning, Loaded, ReadOptions, Recording, Source, format_time};

fn load(bytes: impl AsRef<[u8]>, bin: Option<&str>) -> Result<Loaded, String> {
    let source = Source::Bytes { name: "file".into(), bytes: bytes.as_ref().into() };
    let binning = Binning { bin: bin.map(|bin| bin.parse().unwrap()), ..Binning::default() };
    Recording::read(&source, &ReadOptions::default())
        .and_then(|rows| rows.network(&binning))
        .map_err(|error| error.to_string())
}

fn rows(Loaded { network, .. }: &Loaded) -> Vec<String> {
    network
        .rows()
        .map(|(time, a, b)| format!("{} {a} {b}", format_time(time, network.clock())))
        .collect()
}

#[test]
fn a_log_of_events_gives_intervals() {
    for log in [
        "a b + 1\nb c + 2\nb a - 3\nc d - 2\na b + 4\na b - 4\nc d + 5\nc d - 6",
        "1 CONN a b up\n2 CONN b c up\n3 CONN b a down\n2 CONN c d down\n4 CONN a b up\n4 CONN a b down\n5 CONN c d up\n6 CONN c d down",
        "t,i,j,state\n6,c,d,off\n1,a,b,on\n2,b,c,on\n3,b,a,off\n2,c,d,off\n4,a,b,off\n4,a,b,on\n5,c,d,on",
    ] {
        let loaded = load(log, Some("1")).unwrap();
        assert_eq!(
            rows(&loaded),
            ["1 a b", "1 c d", "2 a b", "2 b c", "3 b c", "4 a b", "4 b c", "5 b c", "5 c d"]
        );
        assert_eq!((loaded.rows.read, loaded.rows.kept + loaded.rows.merged), (8, 8));
    }
}

#[test]
fn the_whole_file_decides_the_order_of_day_and_month() {
    let start = "time,i,j\n".to_owned()
        + &"03/03/2024 09:00,a,b\n".repeat(60_000)
        + "03/04/2024 09:00,a,b\n";
    assert!(load(&start, None).unwrap_err().contains("--date-order"));
    assert_eq!(
        rows(&load(start + "03/13/2024 09:00,a,b", None).unwrap())[1],
        "2024-03-04T09:00:00 a b"
    );
}

#[test]
fn weekday_names_and_both_forms_of_an_accent_read_as_plain_ones() {
    let loaded = load(
        "time,i,j\nMon 15 May 2023 09:00:00,Jos\u{e9},b\nTuesday 16 May 2023 09:00:00,Jose\u{301},b",
        None,
    );
    assert_eq!(
        rows(&loaded.unwrap()),
        ["2023-05-15T09:00:00 José b", "2023-05-16T09:00:00 José b"]
    );
}

#[test]
fn measurements_and_sensors_are_no_people() {
    for text in ["time,person_b,rssi\n0,a,-60\n20,b,-71", "time,kind,peer\n0,BLE,a\n20,BLE,b"] {
        assert!(load(text, None).unwrap_err().contains("would become a person"));
    }
}
