use serde_json::json;

use crate::{assert_refused, read};

const ROWS: &str = "t,i,j,role_i,role_j\n0,a,b,nurse,patient\n20,c,a,,nurse\n40,a,b,nurse,";

fn groups(settings: serde_json::Value) -> String {
    format!("{:?}", read(ROWS, settings).unwrap().groups)
}

#[test]
fn groups_come_from_columns_or_from_a_file() {
    let (expected, file) =
        (r#"{"a": "nurse", "b": "patient"}"#, tempfile::NamedTempFile::new().unwrap());
    assert_eq!(
        [groups(json!({ "groups": "role_i,role_j" })), groups(json!({ "groups": "$4,$5" }))],
        [expected; 2]
    );
    for text in [
        "\u{feff}id;role\r\na;nurse\r\nb;\"patient\"\r\nz;cook",
        "a\tnurse\tF\nb\tpatient\tM",
        "# roles\na nurse\nb  patient",
    ] {
        std::fs::write(&file, text).unwrap();
        assert_eq!(groups(json!({ "groups_file": file.path() })), expected);
    }
    std::fs::write(&file, "nurse,a").unwrap();
    assert_refused(read(ROWS, json!({ "groups_file": file.path() })), &["one of the data's ids"]);
}

#[test]
fn nobody_is_in_two_groups() {
    assert_refused(
        read(format!("{ROWS}\n60,a,b,cook,"), json!({ "groups": "role_i,role_j" })),
        &["line 5", "`a`", "`cook`"],
    );
    assert_refused(read(ROWS, json!({ "groups": "roles.csv" })), &["no file"]);
}
