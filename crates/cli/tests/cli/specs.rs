use crate::{Folder, repository};

const SPEC: &str = "datasets = [{ path = \"../rows.txt\" }]\ntargets = 50\n[experiments.short]\nmodels = [\"sd\", \"scd\"]\n";

fn with_spec() -> Folder {
    Folder::with_contacts().with("specs/base.toml", SPEC)
}

#[test]
fn a_spec_extends_another_in_any_encoding_and_errors_name_the_right_file() {
    let child = "\u{feff}extends = \"specs/base.toml\"\r\n[experiments.short]\r\ntargets = 20\r\n";
    let folder = with_spec()
        .with("child.toml", child.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.ok("run child.toml");
    let targets =
        |out: &str| folder.rows(&format!("out/{out}/tables/short.csv"))[0]["targets"].clone();
    folder.ok("run child.toml --set targets=17 --out out/changed");
    assert_eq!([targets("child"), targets("changed")], ["20", "17"]);
    let folder = folder.with("specs/base.toml", SPEC.replace("scd", "sdc"));
    folder.fails("run child.toml", &["base.toml: line 4", "`sdc`"]);
    folder.with("loop.toml", "extends = \"loop.toml\"").fails("run loop.toml", &["circle"]);
}

#[test]
fn files_of_others_in_the_output_folder_are_left_alone() {
    let folder = with_spec().with("out/README.md", "mine").with("out/notes.txt", "mine too");
    folder.fails("run specs/base.toml --out out", &["README.md", "Nothing was written"]);
    assert_eq!(folder.files("out").len(), 2);
    std::fs::remove_file(folder.path("out/README.md")).unwrap();
    let folder = folder.with("out/coverage/report.json", r#"{"passed": 3}"#);
    folder.ok("run specs/base.toml --out out");
    folder.ok("run specs/base.toml --out out --set targets=9");
    assert_eq!(folder.read("out/notes.txt"), "mine too");
}

#[test]
fn figures_are_redrawn_from_the_tables_alone() {
    let folder = with_spec();
    folder.ok("run specs/base.toml --out out");
    let before = folder.files("out");
    std::fs::remove_file(folder.path("rows.txt")).unwrap();
    ["out/figures", "cache"]
        .iter()
        .for_each(|name| std::fs::remove_dir_all(folder.path(name)).unwrap());
    folder.ok("figures --out out");
    assert!(folder.files("out") == before);
}

#[test]
fn verify_names_what_moved() {
    let folder = with_spec();
    folder.ok("run specs/base.toml --out out");
    assert!(folder.ok("verify specs/base.toml --against out").contains("agree"));
    let table = folder.read("out/tables/short.csv").replace(",scd,0.", ",scd,1.");
    let output = folder
        .with("out/tables/short.csv", table)
        .command("verify specs/base.toml --against out")
        .output()
        .unwrap();
    let moved = String::from_utf8_lossy(&output.stdout);
    assert!(
        !output.status.success()
            && moved.contains("tables/short.csv: line 3")
            && moved.contains("aupr was 1."),
        "{moved}"
    );
}

#[test]
fn without_data_reproduce_lists_every_file_and_points_to_the_demo() {
    let folder = Folder::new();
    folder.fails(
        "reproduce",
        &[
            "hospital_lyon_contacts.dat.gz",
            "colocation.tar.gz",
            "SFHH_tij.dat.gz",
            "put it at",
            "just figures",
            "demo",
        ],
    );
    folder.fails("reproduce --quick --out results", &["never writes"]);
    assert!(!folder.path("results").exists());
}

#[test]
fn with_some_data_the_results_are_labelled_partial_and_stay_out_of_results() {
    let folder = Folder::with_contacts();
    folder.ok("init");
    // The catalog's first data set becomes the synthetic file.
    let network = linkcast_network::synthetic::network(24, 1700, 1);
    let catalog = folder.read("experiments/datasets.toml");
    let digest = catalog.split("digest = \"").nth(1).unwrap().split('"').next().unwrap();
    let (catalog, rows) =
        (catalog.replace(digest, &linkcast_io::digest(&network)), folder.read("rows.txt"));
    let folder = folder
        .with("experiments/datasets.toml", catalog)
        .with("data/hospital_lyon_contacts.dat.gz", rows);
    folder.fails(
        "reproduce --out results --set targets=20 --set starts=5",
        &["partial", "Hypertext2009", "SFHH_tij.dat.gz"],
    );
    assert!(!folder.path("results").exists());
    assert!(folder.read("out/partial/figures/fig04_models.svg").contains("Partial"));
    assert!(folder.read("out/partial/report.html").contains("sociopatterns.org"));
    assert!(!folder.read("out/partial/tables/claims.csv").contains(",holds,"));
}

#[test]
fn the_demo_needs_nothing_and_says_that_it_is_synthetic() {
    let folder = Folder::new();
    folder.ok("run experiments/demo.toml --set targets=20 --set starts=5");
    assert!(
        ["report.html", "README.md", "figures/recall.svg"]
            .iter()
            .all(|name| folder.read(&format!("out/demo/{name}")).contains("Synthetic data"))
    );
}

#[test]
fn the_committed_results_still_open_and_draw_the_same() {
    let committed = Folder::new().files(repository().join("results").to_str().unwrap());
    let tables = committed
        .iter()
        .filter(|file| file.0.extension().is_some_and(|kind| kind == "csv" || kind == "json"));
    let folder = tables.fold(Folder::new(), |folder, (path, bytes)| {
        folder.with(&format!("results/{}", path.display()), bytes)
    });
    folder.ok("figures");
    for page in ["README.md", "figures/fig10_burstiness.svg"] {
        assert!(
            folder.read(&format!("results/{page}")).as_bytes()
                == committed[std::path::Path::new(page)],
            "{page}"
        );
    }
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let folder = Folder::new();
    let help = folder.ok("--help");
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = commands.filter(|name| *name != "help").collect();
    assert!(
        commands.len() > 10
            && commands.iter().all(|name| folder
                .ok(&format!("{name} --help"))
                .contains(&format!("linkcast {name}")))
    );
    assert!(commands.iter().all(|name| folder.ok(&format!("{name} --help")).contains("Example")));
    assert!(
        folder.ok("completions bash").contains("--window-steps")
            && folder.ok("models").contains("tau=0.5")
    );
}

#[test]
fn a_dry_run_gives_the_error_that_a_run_would() {
    with_spec()
        .fails("run specs/base.toml --dry-run --set window=0.9", &["too short for a window"]);
}

#[test]
fn names_that_look_like_numbers_stay_text() {
    let spec = "datasets = [{ path = \"2024.03.csv\" }, { path = \"2024.10.csv\" }]\nexperiments.short.models = [\"sd\"]";
    let folder = Folder::with_contacts().with("spec.toml", spec);
    let rows = folder.read("rows.txt");
    let folder = folder.with("2024.03.csv", &rows).with("2024.10.csv", &rows);
    folder.ok("run spec.toml --out out");
    folder.ok("figures --out out");
    for file in ["tables/short.csv", "README.md", "figures/short_figure.svg"] {
        let text = folder.read(&format!("out/{file}")).replace('\\', "");
        assert!(text.contains("2024.03") && text.contains("2024.10"), "{file}");
    }
}

const SHOWN: &str = r#"datasets = [{ path = "rows.txt" }]
    targets = 30
    experiments.short.models = ["sd", "last", { name = "scd", label = "50% & $mine_1" }]
    experiments.memory.kind = "memory"
    figures.fig1_memory = { from = "memory", x = "lag", y = "jaccard" }
    figures.fig2_models = { from = "short", where.model = ["sd", "last"], kind = "bars", x = "model", y = "aupr" }
    tables.table1 = { from = "short", columns = ["model", "aupr"] }"#;

#[test]
fn one_figure_is_made_alone_and_leaves_the_folder_whole() {
    let folder = Folder::with_contacts().with("spec.toml", SHOWN);
    let all = folder.json("run spec.toml --out out")["computed"].as_u64().unwrap();
    let before = folder.files("out");
    let alone = folder.json("run spec.toml --out alone --only fig2 --cache other");
    assert!((1..all - 1).contains(&alone["computed"].as_u64().unwrap()));
    assert_eq!(folder.files("alone/figures").len(), 1);
    assert_eq!(
        folder.read("alone/figures/fig2_models.svg"),
        folder.read("out/figures/fig2_models.svg")
    );
    folder.ok("run spec.toml --out out --only fig2 --only table");
    assert!(folder.files("out") == before);

    folder.ok("figures --out out --only fig1 --width-mm 85 --font-pt 7");
    assert!(folder.read("out/figures/fig1_memory.svg").contains("width=\"85mm\""));
    let after = folder.files("out");
    let changed = before
        .keys()
        .filter(|path| before[*path] != after[*path] && !path.to_string_lossy().starts_with('.'));
    assert_eq!(Vec::from_iter(changed), ["figures/fig1_memory.svg"].map(std::path::Path::new));
    folder.fails("run spec.toml --only fig3", &["fig1_memory, fig2_models"]);
}

#[test]
fn tables_are_written_as_latex_with_the_best_in_bold() {
    let folder = Folder::with_contacts().with("spec.toml", SHOWN);
    folder.ok("run spec.toml --out out --format tex");
    let tex = folder.read("out/tables/table1.tex");
    assert!(
        tex.contains(r"50\% \& \$mine\_1") && tex.contains(r"\toprule") && tex.contains(r"\mathbf"),
        "{tex}"
    );
    assert!(
        !tex.lines().find(|line| line.starts_with("Last")).unwrap().contains("mathbf"),
        "{tex}"
    );
}

#[test]
fn a_rerun_removes_its_own_stale_files_and_no_edited_one() {
    let folder = Folder::with_contacts().with("spec.toml", SHOWN);
    folder.ok("run spec.toml --out out --format pdf,tex");
    let folder = folder
        .with("out/tables/table1.tex", "edited")
        .with("spec.toml", SHOWN.replace("fig1_memory", "fig9"));
    folder.ok("run spec.toml --out out");
    assert_eq!(
        Vec::from_iter(folder.files("out/figures").into_keys()),
        ["fig2_models.svg", "fig9.svg"].map(std::path::Path::new)
    );
    assert_eq!(folder.read("out/tables/table1.tex"), "edited");
    folder
        .with("spec.toml", SHOWN.replace("fig1_memory", "FIG2_models"))
        .fails("run spec.toml", &["only in case"]);
}

#[test]
fn what_would_not_fit_in_memory_is_refused() {
    let crowd = "datasets = [{ synthetic = { people = 4000000000, steps = 0 } }]\nexperiments.e.models = [\"sd\"]";
    let folder =
        Folder::new().with("crowd.toml", crowd).with("long.csv", "i,j,start,end\na,b,0,199999999");
    folder.fails("run crowd.toml", &["needs 2 to 1000000 people"]);
    folder.fails("inspect long.csv --bin 1", &["limit"]);
}
