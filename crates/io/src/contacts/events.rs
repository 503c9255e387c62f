//! Logs in which one row begins a contact and another ends it, as DyNetx and the ONE simulator write.

use linkcast_network::Contact;

use super::Recording;
use super::columns::Columns;
use super::sample::{Line, usual_width};

/// Whether a cell begins a contact or ends one, if it does either.
pub fn goes_up(cell: &[u8]) -> Option<bool> {
    let is_among =
        |words: [&str; 3]| words.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()));
    if is_among(["+", "up", "on"]) {
        Some(true)
    } else {
        is_among(["-", "down", "off"]).then_some(false)
    }
}

/// The column in which every row begins or ends a contact, and some rows do each.
pub fn column(data: &[&Line]) -> Option<usize> {
    (0..usual_width(data)).find(|&at| {
        let events = || data.iter().map(move |line| goes_up(line.get(at)));
        events().all(|event| event.is_some())
            && [true, false].iter().all(|&wanted| events().any(|event| event == Some(wanted)))
    })
}

/// The layout of such a log without a header: `i j + t`, or `t CONN i j up`.
pub fn layout(data: &[&Line]) -> Option<Columns> {
    let event = column(data)?;
    let (time, ids) = match event {
        2 => (3, [0, 1]),
        4 if data.iter().all(|line| line.get(1) == b"CONN") => (0, [2, 3]),
        _ => return None,
    };
    Some(Columns {
        time,
        end: None,
        is_duration: false,
        date: None,
        ids,
        score: None,
        event: Some(event),
    })
}

/// Turns the events into intervals. A contact that is never ended runs to the end of the log, and one
/// that is ended without a beginning runs from its start.
pub fn pair_up(recording: &mut Recording, goes_up: &[bool]) {
    let event = |(&Contact { time, nodes: [a, b] }, &goes_up): (&Contact, &bool)| {
        ([a.min(b), a.max(b)], time, goes_up)
    };
    let mut events: Vec<_> = recording.contacts.iter().zip(goes_up).map(event).collect();
    events.sort_unstable();
    let times = || events.iter().map(|&(_, time, _)| time);
    let (first, last) = (times().min().unwrap_or(0), times().max().unwrap_or(0));
    let mut intervals = Vec::new();
    for of_pair in events.chunk_by(|a, b| a.0 == b.0) {
        let (nodes, mut since) = (of_pair[0].0, None);
        for (at, at_once) in of_pair.chunk_by(|a, b| a.1 == b.1).enumerate() {
            let (time, has_down, has_up) =
                (at_once[0].1, !at_once[0].2, at_once[at_once.len() - 1].2);
            // Both at once renew a contact that is under way, and otherwise make one of no length.
            match (since, has_up, has_down) {
                (None, true, true) => intervals.push((nodes, time..time)),
                (None, true, false) => since = Some(time),
                (None, false, _) if at == 0 => intervals.push((nodes, first..time)),
                (Some(start), false, _) => {
                    intervals.push((nodes, start..time));
                    since = None;
                }
                _ => {}
            }
        }
        intervals.extend(since.map(|start| (nodes, start..last)));
    }
    recording.rows.merged = events.len() - intervals.len();
    (recording.contacts, recording.ends) = intervals
        .into_iter()
        .map(|(nodes, times)| (Contact { time: times.start, nodes }, times.end))
        .unzip();
}
