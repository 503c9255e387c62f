//! The reader, the catalog's downloads and the writers.

mod cases;
mod downloads;
mod frames;
mod groups;
mod logs;
mod packing;
mod robustness;
mod shapes;
mod spellings;
mod writing;

use linkcast_io::{Binning, Loaded, ReadOptions, Recording, Source, format_time};

fn source(bytes: impl AsRef<[u8]>) -> Source {
    Source::Bytes { name: "file".into(), bytes: bytes.as_ref().into() }
}

/// Reads a file with settings written as in a spec, in JSON.
fn read(bytes: impl AsRef<[u8]>, mut settings: serde_json::Value) -> Result<Loaded, String> {
    let mut take = |key| settings.as_object_mut().unwrap().remove(key);
    let bin = take("bin").map(|bin| serde_json::from_value(bin).unwrap());
    let binning = Binning {
        bin,
        aligned: take("align_bins").is_some(),
        keep_empty: take("keep_empty").is_some(),
    };
    let options: ReadOptions = serde_json::from_value(settings).unwrap();
    Recording::read(&source(bytes), &options)
        .and_then(|rows| rows.network(&binning))
        .map_err(|error| error.0)
}

/// N, M, T and the number of contacts.
fn sizes(loaded: &Loaded) -> [usize; 4] {
    let network = &loaded.network;
    [
        network.node_count(),
        network.link_count(),
        network.step_count(),
        network.snapshots().contact_count(),
    ]
}

/// The contacts as `t i j`, joined by ` / `.
fn listed(loaded: &Loaded) -> String {
    let network = &loaded.network;
    network
        .rows()
        .map(|(time, a, b)| format!("{} {a} {b}", format_time(time, network.clock())))
        .collect::<Vec<_>>()
        .join(" / ")
}

#[track_caller]
fn assert_refused(outcome: Result<Loaded, String>, hints: &[&str]) {
    let message = outcome.map(|loaded| listed(&loaded)).expect_err("it was read");
    assert!(hints.iter().all(|hint| message.contains(hint)), "{message}");
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut writer, content.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn tar_gz(files: &[(&str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        builder.append_data(&mut header, name, content.as_bytes()).unwrap();
    }
    gzip(&builder.into_inner().unwrap())
}
