use crate::diary::{Diary, Stretch};

/// What the calendar expects of one stretch.
pub struct Outlook {
    pub stretch: Stretch,
    /// How likely it is to resemble each past day.
    pub weights: Vec<f64>,
    /// The factor on those days' contacts that the latest ones suggest.
    pub level: f64,
    /// The spread of the logarithm of a further factor.
    pub spread: f64,
    /// Unless the day is off.
    pub contacts: f64,
    /// Whether it lies in a first weekend, which is as likely to be off as not.
    pub may_be_off: bool,
    /// Which of the forecast's distinct ranges of phases it has.
    pub hours: usize,
}

impl Outlook {
    pub fn of(diary: &Diary, stretch: Stretch) -> Self {
        let calendar = &diary.calendar;
        let (weights, today) =
            (calendar.resemblance(stretch.day), &calendar.sheets[calendar.sheets.len() - 1]);
        let usual = |weights: &[f64], phases| calendar.expected(weights, phases);
        let mut level = calendar.drift(&weights);
        if stretch.day == today.day && calendar.sheets.len() > 1 {
            let earlier = [&weights[..weights.len() - 1], &[0.0]].concat();
            // A busy morning foretells a busy afternoon, the more so the more of the day it was.
            let (so_far, doubt) = (usual(&earlier, &today.phases), 0.3 * calendar.usual_volume());
            level = ((today.contacts + doubt) / (so_far + doubt)).powf(0.7);
        }
        Self {
            contacts: level * usual(&weights, &stretch.phases),
            spread: calendar.hidden_spread(&weights),
            may_be_off: calendar.may_be_off(stretch.day),
            stretch,
            weights,
            level,
            hours: 0,
        }
    }
}
