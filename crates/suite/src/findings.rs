//! Results in plain sentences.

use linkcast_engine::Outcome;
use linkcast_tables::{Cell, DataFrame, frame};

fn number(table: &DataFrame, column: &str, row: usize) -> f64 {
    frame::cells_or_missing(table, column)[row].number().unwrap_or(f64::NAN)
}

fn plain(value: f64) -> String {
    if value.is_nan() {
        "unknown".into()
    } else {
        Cell::from(value).rounded(if value < 100.0 { 2 } else { 3 }).to_string()
    }
}

fn percent(value: f64) -> String {
    if value.is_nan() { plain(value) } else { format!("{:.0}%", 100.0 * value) }
}

/// Paragraphs on the rhythm and the backtest of a study that has just one of each.
pub fn of_study(outcome: &Outcome) -> Vec<String> {
    let with = |column: &str, rows: usize| {
        outcome
            .tables
            .values()
            .map(|table| &table.frame)
            .find(|table| frame::has(table, column) && table.height() == rows)
            .filter(|_| outcome.data.len() == 1)
    };
    let rhythm = with("busiest_hour", 1).filter(|table| !number(table, "busiest_hour", 0).is_nan()).map(|table| {
        let [days, contacts, hour, minutes, partners] = ["active_days", "daily_contacts", "busiest_hour", "duration", "degree"].map(|column| plain(number(table, column, 0)));
        format!(
            "Days with contacts: {days}. Such a day has about {contacts} contacts, and is busiest in the hour from {hour}:00 on the data's own clock. A meeting lasts {minutes} minutes on \
            average, and a person who is there meets {partners} others in a day. After the first day, {} of a day's pairs had never met before.",
            percent(number(table, "novelty", 0))
        )
    });
    let backtest = with("volume_error", 2).map(|table| {
        Vec::from_iter(of_backtest(table, false).iter().map(|line| line.trim())).join(" ")
    });
    let mixing = outcome
        .tables
        .values()
        .map(|table| &table.frame)
        .find(|table| frame::has(table, "partner_group"));
    let mixing = mixing.filter(|_| outcome.data.len() == 1).and_then(of_mixing);
    rhythm.into_iter().chain(mixing).chain(backtest).collect()
}

fn of_mixing(table: &DataFrame) -> Option<String> {
    let [groups, partners, people, minutes] =
        ["group", "partner_group", "people", "minutes_per_person"]
            .map(|column| frame::cells_or_missing(table, column));
    let each = |row: usize| minutes[row].number().unwrap_or(0.0);
    let total = |rows: &[usize]| {
        rows.iter().map(|&row| each(row) * people[row].number().unwrap_or(0.0)).sum::<f64>()
    };
    let (within, between): (Vec<usize>, Vec<usize>) =
        (0..table.height()).partition(|&row| groups[row] == partners[row]);
    let most = *between.iter().max_by(|&&a, &&b| each(a).total_cmp(&each(b)))?;
    Some(format!(
        "{} of all contacts are within a group. The closest tie between two is that a member of {} spends {} minutes with members of {}.",
        percent(total(&within) / (total(&within) + total(&between))),
        groups[most],
        plain(each(most)),
        partners[most]
    ))
}

/// The backtest's main table in words. Its first row repeats the past, and its last is the forecast.
pub fn of_backtest(table: &DataFrame, is_of_pairs: bool) -> Vec<String> {
    let (number, last) =
        (|column: &str, row: usize| number(table, column, row), table.height() - 1);
    let both = |column: &str, spell: &dyn Fn(f64) -> String| {
        format!(
            "{} forecast, {} real",
            spell(number(column, last)),
            spell(number(&format!("real_{column}"), last))
        )
    };
    let against = |column: &str, spell: &dyn Fn(f64) -> String| {
        format!(
            "{}, against {} for repeating the past",
            spell(number(column, last)),
            spell(number(column, 0))
        )
    };
    let heading = match number("cuts", 1) {
        1.0 => "Backtest of the forecast from one earlier moment:".into(),
        cuts => format!("Backtest of the forecast from {cuts} earlier moments:"),
    };
    let of_pairs =
        format!("  Average precision of the pairs: {}.", against("pair_precision", &plain));
    if is_of_pairs {
        return vec![heading, of_pairs];
    }
    vec![
        heading,
        format!(
            "  Contacts: {}. Error by the hour: {}.",
            both("total", &plain),
            against("volume_error", &percent)
        ),
        format!(
            "  Minutes per meeting: {}. Partners per person: {}.",
            both("duration", &plain),
            both("degree", &plain)
        ),
        format!(
            "  Pairs that are new: {}. Reach of an SI epidemic: {}.",
            both("novelty", &percent),
            both("reach", &percent)
        ),
    ]
}
