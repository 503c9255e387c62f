use linkcast_network::{Clock, Contact, Network, NodeId, Notation, Zones};

use super::number::{self, NANOS};
use super::recording::in_range;
use super::{Groups, Reason, Recording, RowCounts};
use crate::{Duration, Error, Result, limits};

/// How times become steps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Binning {
    /// The width of a step; without one, each distinct time is a step.
    pub bin: Option<Duration>,
    /// Whether bins start at whole multiples of their width instead of at the earliest time.
    pub aligned: bool,
    /// Whether steps without contacts are kept.
    pub keep_empty: bool,
}

/// A network, and what became of the rows it was read from.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The network.
    pub network: Network,
    /// When the clocks changed.
    pub zones: Zones,
    /// The account of its rows.
    pub rows: RowCounts,
    /// Who belongs to which group, if that was given.
    pub groups: Groups,
}

/// Bins of one width, on a clock that is fine enough for it.
struct Bins {
    clock: Clock,
    /// The clock's ticks in one of the recording's.
    finer: i64,
    width: i64,
    origin: i64,
    /// The changes of the clocks that bins follow, as whole days do.
    followed: Zones,
}

impl Bins {
    /// The start of the bin that holds a time on the bins' clock.
    fn floor(&self, time: i64) -> i64 {
        let time = self.followed.on_the_wall(time);
        time - (time - self.origin).rem_euclid(self.width)
    }
}

/// The bins during which a pair is in contact, from the start of the first to that of the last.
struct Spell {
    nodes: [NodeId; 2],
    first: i64,
    last: i64,
}

impl Recording {
    /// Bins the rows into a network.
    pub fn network(&self, binning: &Binning) -> Result<Loaded> {
        self.binned(binning).map_err(|cause| Error::at(&self.name, cause))
    }

    fn binned(&self, binning: &Binning) -> Reason<Loaded> {
        if self.contacts.is_empty() {
            let RowCounts { read, loops, filtered, .. } = self.rows;
            return Err(format!(
                "it has no contacts ({read} rows, {loops} self loops, {filtered} filtered out); check the file, --columns and --where"
            ));
        }
        let bins = binning.bin.as_ref().map(|bin| self.bins(bin, binning.aligned)).transpose()?;
        let zones = match &bins {
            None => self.zones.clone(),
            Some(bins) if bins.followed == Zones::default() => self.zones.finer(bins.finer),
            Some(_) => Zones::default(),
        };
        let (mut kept, contacts) = (None, self.contacts.iter().copied());
        let mut network = match (bins, self.ends.is_empty()) {
            (None, _) if binning.aligned => {
                return Err("--align-bins has no effect without a --bin".into());
            }
            (None, true) => Network::from_ordered(&self.names, contacts, self.clock),
            (None, false) => {
                return Err(
                    "its rows are intervals, which need a step width; give one, as in --bin 20s"
                        .into(),
                );
            }
            (Some(bins), true) => {
                let binned =
                    |row: Contact| Contact { time: bins.floor(row.time * bins.finer), ..row };
                if bins.followed == Zones::default() {
                    Network::from_ordered(&self.names, contacts.map(binned), bins.clock)
                } else {
                    Network::new(&self.names, contacts.map(binned).collect(), bins.clock)
                }
            }
            (Some(bins), false) => {
                let spells = self.spells(&bins);
                kept = Some(spells.len());
                Network::new(&self.names, expanded(&spells, bins.width)?, bins.clock)
            }
        };
        let kept = kept.unwrap_or(network.snapshots().contact_count());
        if binning.keep_empty {
            network = with_empty_steps(&network)?;
        }
        let merged = self.rows.merged + self.contacts.len() - kept;
        Ok(Loaded {
            network,
            zones,
            groups: self.groups.clone(),
            rows: RowCounts { kept, merged, ..self.rows },
        })
    }

    fn bins(&self, bin: &Duration, is_aligned: bool) -> Reason<Bins> {
        let (nanos, is_exact) = bin.nanos_on(&self.clock).map_err(|error| error.0)?;
        if !is_exact {
            return Err(format!(
                "--bin {bin} is no exact decimal of the times' unit, so the bins would drift; give it as a bare number in that unit"
            ));
        }
        let mut clock =
            Clock { decimals: self.clock.decimals.max(number::decimals(nanos)), ..self.clock };
        let finer = clock.ticks_per_unit() / self.clock.ticks_per_unit();
        let width = in_range(nanos / (NANOS / i128::from(clock.ticks_per_unit())))?;
        clock.bin = Some(width);
        let times =
            self.contacts.iter().map(|contact| contact.time).chain(self.ends.iter().copied());
        let (earliest, latest) =
            times.fold((i64::MAX, i64::MIN), |(low, high), time| (low.min(time), high.max(time)));
        in_range(i128::from(latest) * i128::from(finer))?;
        let earliest = in_range(i128::from(earliest) * i128::from(finer))?;
        let offset = if let Notation::DateTime(Some(seconds)) = clock.notation {
            i64::from(seconds)
        } else {
            0
        };
        let are_days = is_aligned && clock.day().is_some_and(|day| width % day == 0);
        let followed = if are_days { self.zones.finer(finer) } else { Zones::default() };
        let midnight = -offset * clock.ticks_per_unit();
        Ok(Bins {
            clock,
            finer,
            width,
            origin: if is_aligned { midnight } else { earliest },
            followed,
        })
    }

    /// The intervals in bins, each cut to what the ones that start before it leave uncovered.
    fn spells(&self, bins: &Bins) -> Vec<Spell> {
        let spell = |(&Contact { time, nodes: [a, b] }, &end): (&Contact, &i64)| {
            let (start, end) = (time * bins.finer, end * bins.finer);
            Spell {
                nodes: [a.min(b), a.max(b)],
                first: bins.floor(start),
                last: bins.floor(start.max(end - i64::from(!self.has_closed_ends))),
            }
        };
        let mut spells: Vec<_> = self.contacts.iter().zip(&self.ends).map(spell).collect();
        spells.sort_unstable_by_key(|spell| (spell.nodes, spell.first, -spell.last));
        spells.dedup_by(|spell, previous| {
            if spell.nodes == previous.nodes {
                spell.first = spell.first.max(previous.last + bins.width);
            }
            spell.first > spell.last
        });
        spells
    }
}

/// One contact for each bin of each spell.
fn expanded(spells: &[Spell], width: i64) -> Reason<Vec<Contact>> {
    let total: u128 =
        spells.iter().map(|spell| ((spell.last - spell.first) / width + 1) as u128).sum();
    if total > u128::from(limits::EXPANDED_CONTACTS) {
        return Err(format!(
            "its intervals would expand to {total} contacts, more than the limit of {}; choose a wider --bin",
            limits::EXPANDED_CONTACTS
        ));
    }
    let mut contacts = Vec::with_capacity(total as usize);
    for &Spell { nodes, first, last } in spells {
        contacts.extend((first..=last).step_by(width as usize).map(|time| Contact { time, nodes }));
    }
    Ok(contacts)
}

fn with_empty_steps(network: &Network) -> Reason<Network> {
    let steps =
        (network.times()[network.step_count() - 1] - network.times()[0]) / network.grid() + 1;
    if steps > limits::STEPS_WITH_EMPTY {
        return Err(format!(
            "keeping empty steps would make {steps} steps, more than the limit of {}; choose a wider --bin or drop them",
            limits::STEPS_WITH_EMPTY
        ));
    }
    Ok(network.with_empty_steps())
}
