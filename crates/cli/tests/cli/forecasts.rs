use crate::Folder;

/// Two days from 9 to 17 in which `=1+1` and `007` always meet, and two others now and then.
fn office() -> Folder {
    let minutes =
        [1, 2].into_iter().flat_map(|day| (9 * 60..17 * 60).map(move |minute| (day, minute)));
    let rows = minutes.map(|(day, minute)| {
        let time = format!("2024-05-0{day}T{:02}:{:02}:00+02:00", minute / 60, minute % 60);
        format!("{time},=1+1,007\n")
            + &if minute % 20 < 5 { format!("{time},Zoë,李\n") } else { String::new() }
    });
    Folder::new().with("office.csv", format!("time,from,to\n{}", rows.collect::<String>()))
}

#[test]
fn the_next_step_is_ranked_in_the_users_ids_and_clock() {
    let rows = office().ok("forecast office.csv");
    let rows: Vec<_> = rows.lines().collect();
    assert_eq!((rows.len(), rows[0]), (3, "t,i,j,gap,probability"));
    assert!(rows[1].starts_with("2024-05-03T09:00:00+02:00,007,'=1+1,1,0.9"), "{rows:?}");
}

#[test]
fn a_forecast_skips_the_night_and_is_read_back_unchanged() {
    let folder = office();
    assert!(folder.ok("forecast office.csv --horizon 18h --out next.csv").contains("Backtest"));
    let report = folder.json("inspect next.csv");
    assert_eq!(
        (report["first"].as_str(), report["last"].as_str()),
        (Some("2024-05-03T09:00:00+02:00"), Some("2024-05-03T10:59:00+02:00"))
    );
    assert!((report["contacts"].as_f64().unwrap() - 150.0).abs() <= 2.0, "{report}");
    assert!(folder.ok("forecast next.csv --model sd").contains(",007,'=1+1,"));
    let quiet = folder.json("forecast office.csv --horizon 1h");
    assert!(
        quiet["rows"] == 0
            && quiet["notes"][0].as_str().unwrap().contains("2024-05-03T09:00:00+02:00"),
        "{quiet}"
    );
}

#[test]
fn given_counts_are_met_by_every_strategy() {
    let folder = Folder::with_contacts();
    for strategy in ["sampled", "ranked", "allocated", "repeated", "recursive"] {
        let rows = folder
            .ok(&format!("forecast rows.txt --counts 2,0,3 --strategy {strategy} --model scd"));
        assert_eq!(
            rows.lines().skip(1).map(|row| &row[row.len() - 1..]).collect::<String>(),
            "11333",
            "{strategy}"
        );
    }
    assert_eq!(
        folder.json("forecast rows.txt --horizon 10steps --counts 4 --members 3")["rows"],
        120
    );
    assert_ne!(
        folder.ok("forecast rows.txt --horizon 1h --seed 1"),
        folder.ok("forecast rows.txt --horizon 1h --seed 2")
    );
    folder.fails("forecast rows.txt --horizon 5", &["shorter than one step"]);
    folder.fails("forecast rows.txt --horizon 9000000steps", &["limit"]);
}

#[test]
fn only_an_earlier_forecast_is_replaced() {
    let folder = Folder::with_contacts().with("mine.csv", "t,i,j\n0,a,b");
    let line = |out: &str| format!("forecast rows.txt --horizon 5min --out {out}");
    (0..2).for_each(|_| _ = folder.ok(&line("next.csv")));
    folder.fails(&line("mine.csv"), &["--force"]);
    folder.fails(&line("./rows.txt --force"), &["the input itself"]);
    assert_eq!(folder.read("mine.csv"), "t,i,j\n0,a,b");
}
