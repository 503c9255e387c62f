use linkcast_io::{OutputFolder, write_rows};
use linkcast_tables::Cell;
use serde_json::json;

use crate::read;

#[test]
fn formulas_stay_text_and_are_read_back_unchanged() {
    let ids = ["=1+1", "+x", "-x", "@x", "'=x", "'x", "-1", "007", "#1", "a,\"b\""];
    let (rows, mut csv) =
        (ids.iter().map(|&id| vec![id.into(), "z".into(), Cell::Integer(0)]), Vec::new());
    write_rows(&mut csv, &["i", "j", "t"], rows).unwrap();
    let csv = String::from_utf8(csv).unwrap();
    assert!(csv.contains("\n'=1+1,") && csv.contains("\n'@x,") && csv.contains("\n-1,"), "{csv}");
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

#[test]
fn writers_of_one_folder_take_turns() {
    let temporary = tempfile::tempdir().unwrap();
    let names = || (0..20).map(|at| at.to_string());
    let write = |writer: u8| {
        let files = Vec::from_iter(names().map(|name| (name, vec![writer])));
        OutputFolder(temporary.path().into()).write(&files).unwrap();
    };
    std::thread::scope(|scope| (0..4).for_each(|writer| _ = scope.spawn(move || write(writer))));
    let content = |name: &str| std::fs::read(temporary.path().join(name)).unwrap();
    assert!(names().all(|name| content(&name) == content("0")));
    write(9);
}
