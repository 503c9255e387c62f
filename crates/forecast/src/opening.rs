use crate::Past;

/// A step opens if at least this many steps' time has passed since the one before.
const PAUSE_STEPS: i64 = 10;

/// Each link's probability of being active at `time`, if that is the first step after a pause.
///
/// Who was in contact before a night says little about the morning. So this is the share of earlier
/// openings at which the link was active, with one more in which `contacts` are shared out as all
/// past ones were.
pub fn probabilities_after_a_pause(
    past: &Past<'_>,
    time: i64,
    contacts: usize,
) -> Option<Vec<f64>> {
    let pause = time - past.latest();
    if pause < PAUSE_STEPS.saturating_mul(past.resolution()) {
        return None;
    }
    let [mut at_openings, mut overall] = [(); 2].map(|()| vec![0.0; past.network.link_count()]);
    let (mut openings, mut before) = (0.0, None);
    for (now, links) in past.busy() {
        let is_opening = before.replace(now).is_none_or(|before| now - before >= pause / 2);
        openings += f64::from(is_opening);
        for &link in links {
            overall[link as usize] += 1.0;
            at_openings[link as usize] += f64::from(is_opening);
        }
    }
    let total: f64 = overall.iter().sum();
    // With many rare pairs, one that happened to open a day is little likelier to do so again.
    let repeats: f64 = at_openings.iter().map(|count| count * (count - 1.0)).sum();
    let chances = at_openings.iter().sum::<f64>() * (openings - 1.0);
    let loyalty = (repeats + 0.5) / (chances + 1.0);
    let probability = |(opened, overall): (&f64, &f64)| {
        loyalty * opened / openings + (1.0 - loyalty) * (contacts as f64 * overall / total).min(1.0)
    };
    Some(at_openings.iter().zip(&overall).map(probability).collect())
}
