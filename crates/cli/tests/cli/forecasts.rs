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
        folder.ok("forecast rows.txt --horizon 1d --seed 1"),
        folder.ok("forecast rows.txt --horizon 1d --seed 2")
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
    let edited = folder.read("next.csv") + "0,a,b,1\n";
    let folder = folder.with("next.csv", edited);
    folder.fails(&line("next.csv"), &["--force"]);
    folder.fails(&line("./rows.txt --force"), &["the input itself"]);
    assert_eq!(folder.read("mine.csv"), "t,i,j\n0,a,b");
}

fn column(printed: &str, at: usize) -> Vec<&str> {
    printed.lines().skip(1).map(|row| row.split(',').nth(at).unwrap()).collect()
}

#[test]
fn pairs_come_likeliest_first_with_those_that_never_met() {
    let folder = office();
    let all = folder.ok("forecast office.csv --horizon 1d --pairs");
    assert!(all.starts_with("i,j,probability,contacts,met_before\n"));
    assert_eq!(column(&all, 4), ["true", "true", "false", "false", "false", "false"]);
    assert_eq!(
        column(&folder.ok("forecast office.csv --horizon 1d --pairs --person Zoë --top 1"), 1),
        ["李"]
    );
    folder.fails("forecast office.csv --horizon 1d --pairs --person Zoe", &["no person `Zoe`"]);
    folder.fails("forecast office.csv --pairs", &["needs a --horizon"]);
    folder.fails("forecast office.csv --horizon 1d --person Zoë", &["no effect"]);
}

#[test]
fn the_backtest_takes_a_cut_or_is_skipped() {
    let folder = office();
    let tried = folder.json("forecast office.csv --horizon 2h --cut 2024-05-02T10:00");
    assert_eq!(
        [&tried["backtest"][1]["cuts"], &tried["backtest"][1]["real_total"]]
            .map(|value| value.as_f64().unwrap()),
        [1.0, 150.0]
    );
    assert!(folder.json("forecast office.csv --horizon 1.5d --no-backtest")["backtest"].is_null());
}

#[test]
fn a_stray_row_is_named_with_a_way_out_that_works() {
    let rows = office().read("office.csv");
    for (stray, way_out) in [
        ("1970-01-01T00:00:00Z", "t>=2024-05-01T09:00:00+02:00"),
        ("2042-05-01T09:00:00+02:00", "t<=2024-05-02T16:59:00+02:00"),
    ] {
        let folder = Folder::new().with("stray.csv", format!("{rows}{stray},a,b"));
        folder.fails("forecast stray.csv --horizon 1d", &["a and b", &stray[..4], &way_out[3..]]);
        assert_eq!(
            folder.ok(&format!("forecast stray.csv --horizon 1d --where {way_out}")),
            office().ok("forecast office.csv --horizon 1d")
        );
    }
}

#[test]
fn numbers_that_may_count_days_need_their_unit() {
    let rows: String = (1..=60)
        .flat_map(|day| (0..4).map(move |at| format!("{day} a{at} b{}\n", (day + at) % 5)))
        .collect();
    let folder = Folder::new().with("days.txt", rows);
    folder.fails("forecast days.txt --columns t,i,j --horizon 7d", &["--time-unit"]);
    let printed = folder.ok("forecast days.txt --columns t,i,j --horizon 7d --time-unit d");
    assert_eq!(
        column(&printed, 0),
        Vec::from_iter((61..=67).flat_map(|day| vec![day.to_string(); 4]))
    );
}

#[test]
fn an_hour_of_unix_times_needs_no_unit() {
    let rows: String = (0..3600).map(|at| format!("{},a,b\n", 1_700_000_000 + at)).collect();
    let folder = Folder::new().with("hour.csv", format!("t,i,j\n{rows}"));
    assert!(column(&folder.ok("forecast hour.csv --horizon 1min"), 0)[0].starts_with("17000036"));
}

#[test]
fn monthly_dates_keep_their_day() {
    let rows: String = (1..=12).map(|month| format!("2023-{month:02}-15,a,b\n")).collect();
    let printed = Folder::new()
        .with("months.csv", format!("date,i,j\n{rows}"))
        .ok("forecast months.csv --horizon 100d");
    assert_eq!(
        column(&printed, 0),
        ["2024-01-15T00:00:00", "2024-02-15T00:00:00", "2024-03-15T00:00:00"]
    );
}

#[test]
fn hours_and_days_are_local_ones() {
    let day = |day: i64| {
        (9..17).map(move |hour| {
            format!("2024-03-{day}T{hour:02}:00:00+0{}:00,a,b\n", if day < 31 { 1 } else { 2 })
        })
    };
    let folder = Folder::new()
        .with("spring.csv", (26..=31).flat_map(day).collect::<String>())
        .with("east.csv", "2024-03-01T08:00:00+10:00,a,b\n2024-03-01T20:00:00+10:00,a,b\n2024-03-02T08:00:00+10:00,a,b");
    let printed = folder.ok("forecast spring.csv --horizon 1d");
    assert_eq!(
        column(&printed, 0),
        Vec::from_iter((9..17).map(|hour| format!("2024-04-01T{hour:02}:00:00+02:00")))
    );
    let days = folder.json("inspect east.csv --bin 1d --align-bins");
    assert!(days["first"] == "2024-03-01T00:00:00+10:00" && days["steps"] == 2);
}

#[test]
#[cfg(unix)]
fn a_link_and_a_private_mode_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = office().with("real.csv", "");
    std::fs::set_permissions(folder.path("real.csv"), std::fs::Permissions::from_mode(0o600))
        .unwrap();
    symlink("real.csv", folder.path("link.csv")).unwrap();
    folder.ok("forecast office.csv --horizon 1d --out link.csv");
    assert!(folder.path("link.csv").is_symlink() && folder.read("real.csv").starts_with("t,i,j"));
    assert_eq!(folder.path("real.csv").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_model_that_works_by_the_step_is_tried_by_the_clock_too() {
    let tried = office()
        .json("forecast office.csv --horizon 2h --cut 2024-05-02T10:00 --model sd --counts 2");
    assert!(tried["backtest"][0]["recall"].is_number());
    assert!(tried["verdict"][1].as_str().unwrap().contains("240 forecast, 150 real"), "{tried}");
    office()
        .fails("forecast office.csv --horizon 1000000steps --members 1000 --counts 0", &["limit"]);
}

#[test]
#[cfg(unix)]
fn an_interrupt_leaves_no_temporary_file() {
    let folder = Folder::with_contacts();
    let mut running = folder
        .command("forecast rows.txt --horizon 300d --members 5 --no-backtest --out sub/next.csv")
        .spawn()
        .unwrap();
    let files = || std::fs::read_dir(folder.path("sub")).map_or(0, Iterator::count);
    while files() == 0 && running.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    folder.program("kill").arg(running.id().to_string()).status().unwrap();
    assert_eq!((running.wait().unwrap().success(), files()), (false, 0));
}

#[test]
fn a_backtest_keeps_the_datas_people_and_its_step() {
    let folder =
        office().with("days.csv", "date,i,j\n2024-05-01,a,b\n2024-05-02,a,b\n2024-05-03,a,b");
    let folder = folder.with(
        "late.csv",
        "time,from,to\n2024-05-01T08:59:00+02:00,z,007\n".to_owned()
            + office().read("office.csv").split_once('\n').unwrap().1,
    );
    let ranked = folder
        .json("forecast late.csv --horizon 2h --cut 2024-05-02T10:00 --model sd --strategy ranked");
    assert!(ranked["verdict"][3].as_str().unwrap().contains("new: 0% forecast"), "{ranked}");
    assert_eq!(folder.json("forecast days.csv --horizon 1d")["backtest"][0]["total"], 1.0);
}
