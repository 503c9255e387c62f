//! A forecast, and its rows in the user's ids and times.

use std::sync::Arc;

use anyhow::Result;
use linkcast_engine::{Cancelled, Data, Watch};
use linkcast_forecast::{Episode, PairForecast, Past};
use linkcast_io::{Months, format_time};
use linkcast_network::{NodeId, Protocol, Snapshots};
use linkcast_spec::Draft;
use linkcast_tables::Cell;

use crate::contacts::{Contacts, Measured};

/// Forecast contacts or pairs, and how the same settings did on the past.
pub struct Forecast {
    pub(super) data: Arc<Data>,
    pub(super) content: Content,
    /// The backtest, beside a simple rival; `None` if it was skipped or the data is too short for one.
    pub backtest: Option<Measured>,
    /// A backtest by the clock in a few sentences.
    pub verdict: Vec<String>,
    /// What the user should know.
    pub notes: Vec<String>,
}

pub enum Content {
    /// Of the network as past-only numbers it.
    Steps {
        times: Vec<i64>,
        ensemble: Vec<Snapshots>,
        scores: Option<Scores>,
    },
    Trajectories(Vec<Vec<Episode>>),
    Pairs(Vec<PairForecast>),
}

/// The scores behind the next step's ranked pairs.
pub struct Scores {
    pub column: &'static str,
    pub by_link: Vec<f64>,
}

type Rows<'a> = Box<dyn Iterator<Item = Vec<Cell>> + 'a>;

/// Runs a backtest. One that the data does not allow leaves a note.
pub fn backtest(
    contacts: &Contacts,
    draft: &Draft,
    notes: &mut Vec<String>,
    watch: &dyn Watch,
) -> Result<Option<Measured>> {
    let measured = contacts
        .clone()
        .measure(draft, None, watch)
        .and_then(|measured| measured.outcome.ensure_complete().map(|()| measured));
    match measured {
        Err(error) if error.is::<Cancelled>() => Err(error),
        Err(error) => {
            notes.push(format!("there is no backtest, so the forecast is untested: {error}"));
            Ok(None)
        }
        Ok(measured) => Ok(Some(measured).filter(|measured| measured.table.height() > 0)),
    }
}

impl Forecast {
    /// A file of contacts begins with these columns; `gap` counts steps from the end of the data.
    pub const COLUMNS: [&'static str; 4] = ["t", "i", "j", "gap"];
    /// A file of pairs has these.
    pub const PAIR_COLUMNS: [&'static str; 5] = ["i", "j", "probability", "contacts", "met_before"];

    /// The column names.
    pub fn columns(&self) -> Vec<&'static str> {
        let extra = match &self.content {
            Content::Pairs(_) => return Self::PAIR_COLUMNS.into(),
            Content::Steps { scores: Some(scores), .. } => Some(scores.column),
            Content::Steps { ensemble, .. } => (ensemble.len() > 1).then_some("member"),
            Content::Trajectories(members) => (members.len() > 1).then_some("member"),
        };
        Self::COLUMNS.into_iter().chain(extra).collect()
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        match &self.content {
            Content::Steps { ensemble, .. } => ensemble.iter().map(Snapshots::contact_count).sum(),
            Content::Trajectories(members) => {
                members.iter().flatten().map(|episode| episode.steps as usize).sum()
            }
            Content::Pairs(pairs) => pairs.len(),
        }
    }

    /// The rows: by member, time and ids or, for ranked pairs, best first.
    pub fn rows(&self) -> Rows<'_> {
        let past = Past::whole(&self.data.network, &self.data.zones);
        let timing = Timing {
            data: &self.data,
            latest: past.latest(),
            resolution: past.resolution(),
            months: Months::of(&self.data.network),
        };
        let number = |member: usize, members: usize| (members > 1).then(|| Cell::from(member + 1));
        match &self.content {
            Content::Pairs(pairs) => Box::new(pairs.iter().map(|each| {
                let [probability, contacts] =
                    [each.probability, each.contacts].map(|value| Cell::from(value).rounded(6));
                self.ids(each.pair)
                    .into_iter()
                    .chain([probability, contacts, each.has_met.into()])
                    .collect()
            })),
            Content::Trajectories(members) => {
                Box::new(members.iter().enumerate().flat_map(move |(at, episodes)| {
                    self.rows_of(episodes, timing, number(at, members.len()))
                }))
            }
            Content::Steps { times, ensemble, scores } => {
                Box::new(ensemble.iter().enumerate().flat_map(move |(at, steps)| {
                    steps.iter().zip(times).zip(1_usize..).flat_map(move |((links, &time), gap)| {
                        let (network, mut links, time) = (
                            self.data.under(Protocol::PastOnly),
                            links.to_vec(),
                            timing.spelled(time),
                        );
                        if scores.is_none() {
                            links.sort_unstable_by_key(|&link| network.link_names(link));
                        }
                        links.into_iter().map(move |link| {
                            let [i, j] = network.link_names(link).map(Cell::from);
                            let score = scores
                                .as_ref()
                                .map(|scores| Cell::from(scores.by_link[link as usize]).rounded(6));
                            [time.clone(), i, j, gap.into()]
                                .into_iter()
                                .chain(score.or(number(at, ensemble.len())))
                                .collect()
                        })
                    })
                }))
            }
        }
    }

    fn ids(&self, pair: [NodeId; 2]) -> [Cell; 2] {
        pair.map(|end| self.data.network.names()[end as usize].as_str().into())
    }

    fn rows_of<'a>(
        &'a self,
        episodes: &[Episode],
        timing: Timing<'a>,
        member: Option<Cell>,
    ) -> impl Iterator<Item = Vec<Cell>> + use<'a> {
        let mut contacts: Vec<_> = episodes
            .iter()
            .flat_map(|episode| episode.times(timing.resolution).map(|time| (time, episode.pair)))
            .collect();
        contacts.sort_unstable();
        let (mut now, mut spelled, mut gap) = (timing.latest, Cell::Missing, 0);
        contacts.into_iter().map(move |(time, pair)| {
            if time != now {
                gap += if self.data.network.keeps_empty_steps() {
                    (time - now) / timing.resolution
                } else {
                    1
                };
                (now, spelled) = (time, timing.spelled(time));
            }
            let [i, j] = self.ids(pair);
            [spelled.clone(), i, j, Cell::Integer(gap)].into_iter().chain(member.clone()).collect()
        })
    }
}

#[derive(Clone, Copy)]
struct Timing<'a> {
    data: &'a Data,
    latest: i64,
    resolution: i64,
    months: Option<Months>,
}

impl Timing<'_> {
    fn spelled(&self, time: i64) -> Cell {
        let time = self
            .months
            .and_then(|months| months.after((time - self.latest) / self.resolution))
            .unwrap_or(time);
        Cell::parse(&format_time(time, self.data.network.clock()))
    }
}
