use linkcast_io::{OutputFolder, Table, Value};
use serde_json::json;

use crate::read;

#[test]
fn formulas_stay_text_and_are_read_back_unchanged() {
    let ids = ["=1+1", "+x", "-x", "@x", "'=x", "'x", "-1", "007", "#1", "a,\"b\""];
    let mut table = Table::default();
    ids.iter().for_each(|&id| {
        table.push([("i", id.into()), ("j", "z".into()), ("t", Value::Integer(0))])
    });
    let csv = String::from_utf8(table.to_csv()).unwrap();
    assert!(csv.contains("\n'=1+1,") && csv.contains("\n'@x,") && csv.contains("\n-1,"), "{csv}");
    let stored = Table::from_csv(csv.as_bytes()).unwrap();
    assert_eq!((0..ids.len()).map(|row| stored.get(row, "i").to_string()).collect::<Vec<_>>(), ids);
    let network = read(&csv, json!({})).unwrap().network;
    assert!(
        ids.iter().all(|id| network.names().iter().any(|name| name == id)),
        "{:?}",
        network.names()
    );
}

#[test]
fn a_folder_replaces_only_its_own_unedited_files() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = OutputFolder(temporary.path().into());
    let write = |files: &[(&str, &str)]| {
        folder.write(
            &files
                .iter()
                .map(|(name, text)| (name.to_string(), text.as_bytes().into()))
                .collect::<Vec<_>>(),
        )
    };
    let content = |name: &str| std::fs::read_to_string(temporary.path().join(name)).unwrap();
    write(&[("a/one", "1"), ("two", "2")]).unwrap();
    write(&[("a/one", "11")]).unwrap();
    assert_eq!([content("a/one"), content("two")], ["11", "2"]);
    std::fs::write(temporary.path().join("two"), "edited").unwrap();
    assert!(write(&[("a/one", "111"), ("two", "22")]).unwrap_err().0.contains("two"));
    assert_eq!([content("a/one"), content("two")], ["11", "edited"]);
    assert!(write(&[("../outside", "")]).is_err());
}
