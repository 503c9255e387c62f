//! What was read as it stands, but may not be what the user meant.

use super::layout::Layout;
use super::value::MISSING;
use super::{ReadOptions, Recording};

pub fn on(layout: &Layout, recording: &Recording, options: &ReadOptions) -> Vec<String> {
    let (Layout { columns, header, .. }, ids) = (layout, &recording.names);
    let mut notes = Vec::new();
    if recording.has_closed_ends {
        notes.push("each interval includes its end".into());
    } else if columns.end.is_some() && !columns.is_duration {
        notes.push("each interval stops before its end; if that is its last active step, add --closed-ends".into());
    }
    if layout.is_inferred {
        notes.push(format!("read as --columns {columns}, the only layout that fits the data"));
    }
    // As ids these stay ids, since people have such initials.
    for id in MISSING.iter().filter(|&missing| ids.iter().any(|id| id == missing)) {
        notes.push(format!("`{id}` is read as somebody's id; if it means missing, add --where 'i != {id} and j != {id}'"));
    }
    if columns.event.is_some() {
        notes.push(
            "read as a log of events, in which a contact lasts from one row to another".into(),
        );
    }
    let Some(header) = header else {
        if layout.is_inferred && layout.width == 4 && columns.width() == 3 {
            let intervals = super::columns::Columns { end: Some(3), is_duration: true, ..*columns };
            notes.push(format!("the fourth column is not used; if it holds durations, add --columns {intervals} and a --bin"));
        }

        return notes;
    };
    if let (Some(duration), None, None) = (header.duration(), columns.end, &options.columns) {
        let intervals =
            super::columns::Columns { end: Some(duration), is_duration: true, ..*columns };
        notes.push(format!("the durations are not used; to let each contact last, add --columns {intervals} and a --bin"));
    }
    if options.columns.is_some() && header.has_items(columns.ids) {
        notes.push("with --columns, a user and an item of the same id are one node; leave it out to keep them apart".into());
    }
    if header.find("gap").and(header.find("member")).is_some() && options.conditions.is_empty() {
        notes.push("the members of this ensemble are read as one network; pick one with --where 'member == 1'".into());
    }
    notes
}
