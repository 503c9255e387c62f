use linkcast_network::evenly_spaced;

use crate::{Calendar, Past};

/// A cut needs this share of all contacts before it.
const LEAST_PAST: f64 = 0.12;
/// A horizon may reach beyond the data by this share of its usual contacts.
const MOST_UNSEEN: f64 = 0.15;

/// Up to `count` evenly spaced moments from which a forecast of this length can be checked.
///
/// They are at the time of day at which the data ends, or else where `day_share` of a usual day's
/// contacts have passed. Each has a whole day of past, or the first day's contacts.
pub fn cuts(past: &Past<'_>, ahead: i64, count: usize, day_share: Option<f64>) -> Vec<i64> {
    let calendar = Calendar::of(past);
    let (days, end) = (calendar.days, calendar.covered.end);
    let at_share = |share: f64| {
        (0..days.slot_count())
            .map(|slot| days.phases_of(slot).start)
            .find(|&phase| calendar.usual_share(&(0..phase)) >= share)
    };
    let phase = day_share.and_then(at_share).unwrap_or(days.phase(end));
    let (network, total) =
        (past.network, past.network.snapshots().during(0..past.steps).len() as f64);
    let usual = |from: i64, to: i64| {
        let until =
            |time: i64| days.number(time) as f64 + calendar.usual_share(&(0..days.phase(time)));
        until(to) - until(from)
    };
    let is_usable = |&cut: &i64| {
        let before = network.snapshots().during(0..past.step_at(cut)).len() as f64;
        let (last, has_seen_a_day) =
            (cut.saturating_add(ahead), usual(calendar.covered.start, cut) > 0.5);
        // On the first day, the hours after a cut have never been seen.
        let unseen = usual(cut, last.min(calendar.covered.start + days.length).max(cut));
        cut < end
            && unseen <= usual(cut, last) / 2.0
            && before >= LEAST_PAST * total
            && has_seen_a_day
            && (last <= end || usual(end, last) < MOST_UNSEEN * usual(cut, last))
    };
    // A cut on an empty day would repeat the one before it.
    let is_busy = |cut: i64| past.step_at(cut.saturating_add(ahead)) > past.step_at(cut);
    let all: Vec<i64> = calendar
        .sheets
        .iter()
        .map(|sheet| days.start(sheet.day) + phase)
        .filter(is_usable)
        .filter(|&cut| is_busy(cut))
        .collect();
    let Some(last) = all.len().checked_sub(1) else { return all };
    evenly_spaced(0, last, count).into_iter().map(|at| all[last - at]).rev().collect()
}
