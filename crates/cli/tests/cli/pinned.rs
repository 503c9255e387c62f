//! End-to-end numbers that must not move by accident, and what release 0.1.0 stored and printed.

use serde_json::Value;

use crate::{Folder, repository};

/// A working folder with a copy of one of the folders beside these tests.
fn copy_of(name: &str) -> Folder {
    let source = repository().join("crates/cli/tests").join(name);
    let files = Folder::new().files(source.to_str().unwrap());
    files.iter().fold(Folder::with_contacts(), |folder, (path, bytes)| {
        folder.with(path.to_str().unwrap(), bytes)
    })
}

/// Numbers are stored to six digits, and another platform may round the last one differently.
fn is_same(old: &str, new: &str) -> bool {
    match (old.parse::<f64>(), new.parse::<f64>()) {
        (Ok(old), Ok(new)) => (old - new).abs() <= 2e-5 * old.abs() + 1e-12,
        _ => old == new,
    }
}

/// Every cell of every stored table must be in the new table too, which may have more columns.
fn assert_tables_kept(folder: &Folder, stored: &str, computed: &str) {
    let tables = folder.files(stored);
    assert!(tables.len() >= 5);
    for name in tables.keys() {
        let [old, new] =
            [stored, computed].map(|root| folder.rows(&format!("{root}/{}", name.display())));
        assert_eq!(old.len(), new.len(), "{name:?}");
        for (old, new) in old.iter().zip(&new) {
            assert!(
                old.iter().all(|(column, cell)| is_same(cell, &new[column])),
                "{name:?}\n{old:?}\n{new:?}"
            );
        }
    }
}

/// Every field of `old` must be in `new` with the same value.
fn has_fields_of(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| has_fields_of(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| has_fields_of(new, old))
        }
        _ => is_same(&old.to_string(), &new.to_string()),
    }
}

#[test]
fn every_model_strategy_and_kind_keeps_its_numbers() {
    let folder = copy_of("pinned");
    folder.ok("run spec.toml --out again");
    assert_tables_kept(&folder, "tables", "again/tables");
}

#[test]
fn a_spec_and_results_of_the_first_release_open_whole() {
    let folder = copy_of("release-0.1.0");
    folder.ok("run spec.toml --out again");
    assert_tables_kept(&folder, "results/tables", "again/tables");
    assert!(folder.ok("verify spec.toml --against results").contains("all 10 tables agree"));

    let tables = folder.files("results/tables");
    folder.ok("figures --out results --format png");
    assert!(folder.files("results/tables") == tables);
    assert!(folder.read("results/figures/bars.svg").contains("My decay"));
    assert_eq!(folder.read("results/README.md").matches("([data](").count(), 7);
    // Its own record of what it wrote still lets a new run replace it.
    folder.ok("run spec.toml --out results --set targets=30");
}

#[test]
fn commands_print_the_json_fields_of_the_first_release() {
    let folder = copy_of("release-0.1.0");
    let printed: Value = serde_json::from_str(&folder.read("printed.json")).unwrap();
    for (line, old) in printed.as_object().unwrap() {
        let new = folder.json(line);
        assert!(has_fields_of(&new, old), "{line}\n{old}\n{new}");
    }
}
