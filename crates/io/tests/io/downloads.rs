//! The catalog against a server on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::time::Duration;

use linkcast_io::{CatalogEntry, Downloader, Locations, digest};
use linkcast_network::Network;
use tempfile::TempDir;

use crate::{gzip, tar_gz, zip};

/// In a reply of text, the server waits here.
const PAUSE: u8 = b'~';
const ROWS: &str = "0 1 2\n20 2 3\n";

fn reply(status: &str, announced: usize, body: &[u8]) -> Vec<u8> {
    [
        format!("HTTP/1.1 {status}\r\nContent-Length: {announced}\r\nConnection: close\r\n\r\n")
            .as_bytes(),
        body,
    ]
    .concat()
}

fn ok(body: &[u8]) -> Vec<u8> {
    reply("200 OK", body.len(), body)
}

/// Serves the replies in turn, an empty one by staying silent, and returns the URL.
fn serve(replies: Vec<Vec<u8>>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/set.bin", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for reply in replies {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .for_each(drop);
            std::thread::sleep(Duration::from_secs(if reply.is_empty() { 3 } else { 0 }));
            for (at, part) in reply.split(|&byte| byte == PAUSE && reply.is_ascii()).enumerate() {
                std::thread::sleep(Duration::from_millis(if at > 0 { 700 } else { 0 }));
                _ = stream.write_all(part);
            }
        }
    });
    url
}

fn obtain(replies: Vec<Vec<u8>>, member: Option<&str>, folder: &TempDir) -> Result<usize, String> {
    obtain_with(replies, Vec::new(), member, folder)
}

fn obtain_with(
    replies: Vec<Vec<u8>>,
    also_at: Vec<String>,
    member: Option<&str>,
    folder: &TempDir,
) -> Result<usize, String> {
    let attempts = replies.len() as u32;
    let entry = CatalogEntry {
        name: "Toy".into(),
        url: serve(replies),
        member: member.map(String::from),
        also_named: Vec::new(),
        columns: "t,i,j".into(),
        digest: digest(&Network::from_rows([(20, 3, 2), (0, 2, 1)])),
        first_time: Some(0),
        contact: String::new(),
        place: String::new(),
        hour_at_zero: 0.0,
        licence: String::new(),
        citation: String::new(),
    };
    let downloader =
        Downloader { attempts, pause: Duration::ZERO, timeout: Duration::from_secs(2) };
    let locations = Locations {
        data: folder.path().join("data"),
        mirrors: vec![folder.path().into()],
        also_at,
        downloader: (attempts > 0).then_some(downloader),
    };
    entry
        .obtain(&locations, &|transfer| assert!(Some(transfer.received) <= transfer.total))
        .map(|copy| copy.recording.contacts.len())
        .map_err(|error| error.0)
}

fn kept(folder: &TempDir) -> bool {
    folder.path().join("data/set.bin").exists()
}

#[test]
fn a_redirect_is_followed_and_the_file_is_kept() {
    let folder = TempDir::new().unwrap();
    assert_eq!(
        obtain(
            vec![reply("302 Found\r\nLocation: /elsewhere", 0, b""), ok(&gzip(ROWS.as_bytes()))],
            None,
            &folder
        ),
        Ok(2)
    );
    assert_eq!(obtain(Vec::new(), None, &folder), Ok(2));
}

#[test]
fn a_missing_file_is_not_retried_and_says_where_to_put_it() {
    let folder = TempDir::new().unwrap();
    let message = obtain(vec![reply("404 Not Found", 0, b""), ok(ROWS.as_bytes())], None, &folder)
        .unwrap_err();
    assert!(
        ["Toy", "404", "http://127.0.0.1", "put it at"].iter().all(|hint| message.contains(hint)),
        "{message}"
    );
}

#[test]
fn a_cut_off_body_or_a_server_error_is_retried() {
    let (folder, cut_off) =
        (TempDir::new().unwrap(), reply("200 OK", ROWS.len(), &ROWS.as_bytes()[..6]));
    assert!(obtain(vec![cut_off.clone()], None, &folder).is_err() && !kept(&folder));
    assert_eq!(
        obtain(vec![cut_off, reply("503 Busy", 0, b""), ok(ROWS.as_bytes())], None, &folder),
        Ok(2)
    );
}

#[test]
fn a_silent_server_times_out() {
    assert!(
        obtain(vec![Vec::new()], None, &TempDir::new().unwrap()).unwrap_err().contains("timeout")
    );
}

#[test]
fn wrong_content_is_neither_used_nor_kept() {
    let folder = TempDir::new().unwrap();
    assert!(
        obtain(vec![ok(b"0 1 2\n20 2 4\n")], None, &folder).unwrap_err().contains("other contacts")
    );
    assert!(
        obtain(vec![ok(b"<html>Please log in</html>")], None, &folder).is_err() && !kept(&folder)
    );
}

#[test]
fn a_member_is_found_by_name_in_a_tar_and_a_zip() {
    let files = [("any/folder/other.dat", "0 8 9"), ("any/folder/toy.dat", ROWS)];
    for archive in [tar_gz(&files), zip(&files)] {
        assert_eq!(obtain(vec![ok(&archive)], Some("toy.dat"), &TempDir::new().unwrap()), Ok(2));
    }
}

#[test]
fn a_mirror_serves_only_the_right_contacts() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("set.bin"), "20 3 2\n0 1 2\n").unwrap();
    assert_eq!(obtain(Vec::new(), None, &folder), Ok(2));
    std::fs::write(folder.path().join("set.bin"), "0 1 2\n").unwrap();
    assert!(obtain(Vec::new(), None, &folder).unwrap_err().contains("other contacts"));
}

#[test]
fn a_slow_body_finishes_and_a_stalled_one_is_given_up() {
    let slowly = |body: &str| {
        obtain(vec![reply("200 OK", ROWS.len(), body.as_bytes())], None, &TempDir::new().unwrap())
    };
    assert_eq!(slowly("0 ~1 ~2\n~20 ~2 3\n"), Ok(2));
    assert!(
        obtain(
            vec![[reply("200 OK", ROWS.len(), b"0 1"), b"~~~~~".into()].concat()],
            None,
            &TempDir::new().unwrap()
        )
        .unwrap_err()
        .contains("nothing came")
    );
}

#[test]
fn a_request_to_wait_is_honoured() {
    let (began, busy) =
        (std::time::Instant::now(), reply("429 Too Many Requests\r\nRetry-After: 1", 0, b""));
    assert_eq!(obtain(vec![busy, ok(ROWS.as_bytes())], None, &TempDir::new().unwrap()), Ok(2));
    assert!(began.elapsed() >= Duration::from_secs(1));
}

#[test]
fn another_address_serves_when_the_publisher_is_down() {
    let other = serve(vec![ok(ROWS.as_bytes())]).replace("set.bin", "");
    assert_eq!(
        obtain_with(vec![reply("503 Down", 0, b"")], vec![other], None, &TempDir::new().unwrap()),
        Ok(2)
    );
}

#[test]
fn a_copy_may_count_from_another_origin() {
    assert_eq!(obtain(vec![ok(b"500 1 2\n520 2 3\n")], None, &TempDir::new().unwrap()), Ok(2));
}
