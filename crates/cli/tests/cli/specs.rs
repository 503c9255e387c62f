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
    assert!(
        folder.read("out/child/tables/short.csv").lines().skip(1).all(|row| row.contains(",20,"))
    );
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
