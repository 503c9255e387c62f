//! What the author of a new model needs: outside models, leaderboards and comparisons.

use crate::Folder;

const SPEC: &str = r#"datasets = [{ path = "rows.txt" }, { name = "toy", synthetic = { people = 30, steps = 500 } }]
    targets = 200
    experiments.short.models = ["last", "sd", "sd:tau=0.5", "random"]
    tables.board = { from = "short", leaderboard = "aupr" }"#;

fn with_spec() -> Folder {
    Folder::with_contacts().with("spec.toml", SPEC)
}

#[test]
fn a_leaderboard_ranks_counts_wins_and_shares_ties() {
    let folder = with_spec();
    folder.ok("run spec.toml --out out");
    let (board, all) = (folder.rows("out/tables/board.csv"), folder.rows("out/tables/short.csv"));
    let places = board
        .iter()
        .map(|row| ["model", "mean_rank", "wins", "datasets"].map(|name| &*row[name]).join(" "));
    assert_eq!(
        Vec::from_iter(places),
        ["sd 1.5 2 2", "sd:tau=0.5 1.5 2 2", "last 3 0 2", "random 4 0 2"]
    );
    let number = |text: &String| text.parse::<f64>().unwrap();
    let gains = [1, 5].map(|row| number(&all[row]["gain"]));
    // Student's t for one degree of freedom is 12.706.
    let upper = (gains[0] + gains[1]) / 2.0 + 12.706 * (gains[0] - gains[1]).abs() / 2.0;
    assert!((number(&board[0]["gain_high"]) - upper).abs() < 1e-4);
}

#[test]
fn compare_pairs_two_runs_as_one_run_pairs_two_models() {
    let folder = with_spec();
    folder.ok("run spec.toml --out a");
    folder.ok("run spec.toml --out b --set sd.tau=0.01");
    let found = folder.json("compare a b");
    let setting = found["settings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["setting"] == "sd.tau")
        .unwrap();
    assert_eq!([&setting["a"], &setting["b"]], ["0.5", "0.01"]);
    let (changes, number) =
        (found["changes"].as_array().unwrap(), |value: &serde_json::Value| value.as_f64().unwrap());
    assert!(changes.len() == 2 && found["unchanged"] == 6);
    assert!(number(&changes[0]["change"]).abs() >= number(&changes[1]["change"]).abs());
    let change = changes.iter().find(|row| row["dataset"] == "rows").unwrap();
    let paired = folder.json("evaluate rows.txt --targets 200 --model sd --model sd:tau=0.01");
    for end in ["", "_low", "_high"] {
        assert!(
            (number(&change[format!("change{end}")]) - number(&paired[1][format!("gain{end}")]))
                .abs()
                < 1e-5
        );
    }
    assert_eq!([&change["range"], &change["verdict"]], ["paired interval", "worse"]);
    assert!(folder.ok("compare a a").contains("0 values changed and 8 did not"));
}

#[test]
fn runs_on_other_steps_or_without_their_samples_are_not_paired() {
    let folder = with_spec();
    folder.ok("run spec.toml --out a");
    folder.ok("run spec.toml --out binned --bin 40s");
    folder.ok("run spec.toml --out earlier --set protocol=past-only");
    std::fs::remove_file(folder.path("earlier/samples.json")).unwrap();
    for other in ["binned", "earlier"] {
        let found = folder.json(&format!("compare a {other}"));
        let changes = found["changes"].as_array().unwrap();
        assert!(
            changes.len() == 8 && changes.iter().all(|row| row["range"] == "unpaired"),
            "{found}"
        );
    }
    folder.fails("compare a absent", &["absent holds no results"]);
}

#[test]
fn files_of_predictions_are_a_model_of_a_spec_and_an_edit_is_noticed() {
    let spec = r#"datasets = [{ path = "rows.txt" }]
        targets = 20
        experiments.short.models = ["sd", { predictions = "scores/gnn-{dataset}.csv" }]"#;
    let folder = Folder::with_contacts().with("spec.toml", spec);
    folder.fails("run spec.toml", &["gnn-rows.csv"]);
    let asked = folder.ok("score rows.txt --targets 20 --export -");
    let mut folder = folder;
    for digits in [2, 3] {
        let fill = |(row, at): (&str, usize)| {
            if at == 0 { format!("{row}\n") } else { format!("{row}{}\n", at % digits) }
        };
        folder = folder
            .with("scores/gnn-rows.csv", asked.lines().zip(0..).map(fill).collect::<String>());
        assert_eq!(folder.json("run spec.toml --out out")["computed"], 1);
        let scored = folder.json("score rows.txt --targets 20 --predictions scores/gnn-rows.csv");
        let row = &folder.rows("out/tables/short.csv")[1];
        assert_eq!(row["model"], "gnn");
        assert!(
            (row["aupr"].parse::<f64>().unwrap() - scored[1]["aupr"].as_f64().unwrap()).abs()
                < 1e-6
        );
    }
}

#[test]
fn the_plain_binary_says_how_to_get_python() {
    with_spec().fails("run spec.toml --model mine.py:PowerLaw", &["pip install"]);
}

#[test]
fn a_name_from_the_catalog_stands_for_its_file() {
    let folder = Folder::with_contacts();
    folder.fails("evaluate baboons", &["baboons_proximity_data.txt.gz", "put it at"]);
    let digest = linkcast_io::digest(&linkcast_network::synthetic::network(24, 1700, 1));
    let entry = format!(
        "[[datasets]]\nname = 'Ward'\nurl = 'https://example.org/ward.txt'\ncolumns = 't,i,j'\ndigest = '{digest}'\n\
        contact = ''\nplace = ''\nlicence = ''\ncitation = ''"
    );
    let rows = folder.read("rows.txt");
    let folder = folder.with("experiments/datasets.toml", entry).with("data/ward.txt", rows);
    assert_eq!(folder.ok("evaluate Ward --bin 1min"), folder.ok("evaluate rows.txt --bin 1min"));
    folder.fails("evaluate Ward --columns i,j,t", &["need a file"]);
}
