//! Public files in other layouts. They are looked for in `LINKCAST_FORMATS`, or `../shared/formats`.

use std::io::Write;
use std::path::PathBuf;

use crate::{Folder, repository};

/// Name, flags, and then rows, N, M, T and contacts.
const FILES: [(&str, &str, [u64; 5]); 8] = [
    ("CollegeMsg.txt", "", [59835, 1899, 13838, 58911, 59795]),
    ("ml_uci.csv", "", [59835, 1899, 13838, 58911, 59795]),
    ("ia-contact.edges", "", [28244, 274, 2124, 15662, 28226]),
    ("out.sociopatterns-infectious", "", [17298, 410, 2765, 1392, 17298]),
    ("haggle_infocom05_contacts.Exp3.dat", " --bin 120s", [28216, 264, 2114, 2103, 63295]),
    ("baboons_proximity_data.txt.gz", "", [63095, 13, 78, 40846, 63095]),
    ("highschool_2011.csv.gz", "", [28561, 126, 1709, 5609, 28539]),
    ("sciencegallery.dat.gz", "", [415912, 10972, 44517, 76944, 415912]),
];

#[test]
fn each_is_read_without_naming_its_columns_and_goes_through_analyze() {
    let source = std::env::var_os("LINKCAST_FORMATS")
        .map_or(repository().join("../shared/formats"), PathBuf::from);
    for (name, flags, counts) in FILES {
        let Ok(bytes) = std::fs::read(source.join(name)) else {
            // Written past the harness, which would hide it.
            writeln!(std::io::stderr().lock(), "SKIPPED {name}: it is not in {}", source.display())
                .unwrap();
            continue;
        };
        let folder = Folder::new().with(name, bytes);
        let few = "--targets 10 --set starts=2 --set runs=10 --set multiscale.learner=trees --set multiscale.refit=1";
        let report = &folder
            .json(&format!("analyze {name}{flags} --out out --protocol past-only {few}"))["data"];
        let found = [
            &report["rows"]["read"],
            &report["nodes"],
            &report["links"],
            &report["steps"],
            &report["contacts"],
        ];
        assert_eq!(found.map(|count| count.as_u64().unwrap()), counts, "{name}");
    }
}
