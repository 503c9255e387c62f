//! Column names and their usual synonyms.

use super::Reason;
use super::sample::Line;

/// From the most to the least certain.
const TIMES: [&[&str]; 3] = [
    &["t"],
    &[
        "time",
        "timestamp",
        "ts",
        "datetime",
        "unixtime",
        "epoch",
        "contacttime",
        "eventtime",
        "timeofday",
    ],
    &["when", "date", "step", "timestep", "frame", "tick", "seconds", "year"],
];
const INTERVALS: [[&str; 2]; 17] = [
    ["firstseen", "lastseen"],
    ["firststep", "laststep"],
    ["first", "last"],
    ["start", "end"],
    ["start", "stop"],
    ["begin", "end"],
    ["onset", "terminus"],
    ["starttime", "endtime"],
    ["tstart", "tend"],
    ["timestart", "timeend"],
    ["startdate", "enddate"],
    ["starttime", "stoptime"],
    ["time", "endtime"],
    ["time", "end"],
    ["start", "duration"],
    ["starttime", "duration"],
    ["onset", "duration"],
];
const PAIRS: [[&str; 2]; 20] = [
    ["caller", "callee"],
    ["actor", "recipient"],
    ["i", "j"],
    ["u", "v"],
    ["u", "i"],
    ["a", "b"],
    ["1", "2"],
    ["source", "target"],
    ["source", "destination"],
    ["src", "dst"],
    ["src", "dest"],
    ["src", "tgt"],
    ["from", "to"],
    ["sender", "receiver"],
    ["sender", "recipient"],
    ["ego", "alter"],
    ["tail", "head"],
    ["user", "item"],
    ["first", "second"],
    ["actor", "partner"],
];
/// Words that may surround the names of a pair, as in `user_a` and `source_id`.
const PERSON_WORDS: [&str; 14] = [
    "participant",
    "individual",
    "person",
    "vertex",
    "device",
    "animal",
    "badge",
    "agent",
    "actor",
    "node",
    "user",
    "name",
    "tag",
    "id",
];
const SCORES: [&str; 6] = ["score", "probability", "prob", "prediction", "tendency", "p"];
/// As jiff spells them.
const UNITS: &str = "ns us ms millis milliseconds s sec secs second seconds min mins minute minutes h hr hrs hour hours days";

/// A file's column names.
#[derive(Clone)]
pub struct Header {
    pub line: usize,
    pub names: Vec<String>,
}

/// Lower case without punctuation.
fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The key of a name without a closing unit, and that unit: `Time (ms)`, `time_s`, `durationMin`.
fn with_unit(name: &str) -> (String, Option<&'static str>) {
    let name = name.trim_end_matches([')', ']', ' ']);
    let last_word =
        name.rfind(|c: char| !c.is_alphanumeric()).or(name.rfind(char::is_uppercase)).unwrap_or(0);
    let (stem, last) = (key(&name[..last_word]), key(&name[last_word..]));
    let unit = UNITS.split(' ').find(|&unit| unit == last);
    match stem
        .strip_suffix("in")
        .filter(|&stem| stem == "duration" || stem == "time")
        .unwrap_or(&stem)
    {
        "dur" if unit.is_some() => ("duration".into(), unit),
        stem if !stem.is_empty()
            && (unit.is_some() || last == "utc")
            && !name[last_word..].chars().all(char::is_uppercase) =>
        {
            (stem.into(), unit)
        }
        _ => (key(name), unit.filter(|_| last_word == 0 && last.len() > 2)),
    }
}

impl Header {
    pub fn new(line: &Line) -> Self {
        let names = line.fields.iter().map(|field| String::from_utf8_lossy(field).trim().into());
        Self { line: line.number, names: names.collect() }
    }

    pub fn listed(&self) -> String {
        self.names.iter().map(crate::error::quoted).collect::<Vec<_>>().join(", ")
    }

    /// The places of the names that match once `simplify` has been applied to them.
    fn matching(&self, wanted: &[&str], simplify: impl Fn(&str) -> String) -> Vec<usize> {
        (0..self.names.len())
            .filter(|&at| wanted.contains(&simplify(&self.names[at]).as_str()))
            .collect()
    }

    /// The column that a user named.
    pub fn find(&self, name: &str) -> Option<usize> {
        let loosely =
            || self.matching(&[&key(name)], key).first().copied().filter(|_| !key(name).is_empty());
        self.names.iter().position(|own| own == name).or_else(loosely)
    }

    pub fn unit(&self, column: usize) -> Option<&'static str> {
        with_unit(self.names.get(column)?).1
    }

    fn only(&self, found: &[usize], role: &str) -> Reason<Option<usize>> {
        if let [a, b, ..] = found {
            let (line, [a, b]) =
                (self.line, [a, b].map(|&at| crate::error::quoted(&self.names[at])));
            return Err(format!(
                "line {line}: both {a} and {b} could be {role}; choose with --columns"
            ));
        }
        Ok(found.first().copied())
    }

    fn pair(
        &self,
        pairs: &[[&str; 2]],
        role: &str,
        simplify: impl Fn(&str) -> String,
    ) -> Reason<Option<[usize; 2]>> {
        let simplified: Vec<String> = self.names.iter().map(|name| simplify(name)).collect();
        for pair in pairs
            .iter()
            .filter(|pair| pair.iter().all(|name| simplified.iter().any(|own| own == name)))
        {
            let [a, b] = pair.map(|name| self.only(&self.matching(&[name], &simplify), role));
            if let (Some(a), Some(b)) = (a?, b?) {
                return Ok(Some([a, b]));
            }
        }
        Ok(None)
    }

    /// The columns of the two ids, if their names are known.
    pub fn ids(&self) -> Reason<Option<[usize; 2]>> {
        let bare = |name: &str| {
            let strip = |name: String, word: &&str| {
                let rest = name
                    .strip_prefix(word)
                    .or_else(|| name.strip_suffix(word))
                    .filter(|rest| !rest.is_empty());
                rest.map_or_else(|| name.clone(), String::from)
            };
            PERSON_WORDS.iter().fold(key(name), strip)
        };
        let keys: Vec<String> = self.names.iter().map(|name| key(name)).collect();
        let with_partner = (0..keys.len()).find_map(|at| {
            let partner = [format!("{}partner", keys[at]), format!("partner{}", keys[at])];
            Some([
                at,
                keys.iter()
                    .position(|other| partner.contains(other))
                    .filter(|_| !keys[at].is_empty())?,
            ])
        });
        self.pair(&PAIRS, "an id", key)?
            .or(with_partner)
            .map_or_else(|| self.pair(&PAIRS, "an id", bare), |ids| Ok(Some(ids)))
    }

    /// Whether the name of an interval's end says that it is the last moment in contact.
    pub fn is_last(&self, end: usize) -> bool {
        self.names.get(end).is_some_and(|name| key(name).starts_with("last"))
    }

    /// Whether the two ids are users and items, which are numbered apart.
    pub fn has_items(&self, ids: [usize; 2]) -> bool {
        let kinds: [&[&str]; 2] =
            [&["user"], &["item", "movie", "product", "location", "place", "room", "page"]];
        ids.iter().zip(kinds).all(|(&at, words)| {
            self.names
                .get(at)
                .is_some_and(|name| words.iter().any(|word| key(name).starts_with(word)))
        })
    }

    /// Whether the names only count the columns, as in a data frame that was given none.
    pub fn is_numbered(&self) -> bool {
        self.names.iter().zip(0..).all(|(name, at)| *name == format!("{at}"))
    }

    /// The columns of the time, or of an interval's start and end, if their names are known.
    pub fn times(&self) -> Reason<Option<(usize, Option<usize>)>> {
        let stem = |name: &str| with_unit(name).0;
        let ranks = TIMES.map(|names| self.matching(names, stem));
        if let Some([start, end]) = self.pair(&INTERVALS, "part of the interval", stem)? {
            let mut rivals = [&[start], &ranks[0][..], &ranks[1][..]].concat();
            rivals.dedup();
            self.only(&rivals, "the time")?;
            return Ok(Some((start, Some(end))));
        }
        // Beside a day, an hour is the time.
        let of_day = self
            .matching(&["hour", "minute", "second", "seconds"], key)
            .into_iter()
            .filter(|_| self.date(usize::MAX).is_some());
        let of_day: Vec<usize> = of_day.collect();
        let [certain, usual, possible] = ranks;
        if let ([a, b, ..], [], []) = (&of_day[..], &certain[..], &usual[..]) {
            return Err(format!(
                "line {}: the time of day is split over `{}` and `{}`; join them into one column, as in 09:30",
                self.line, self.names[*a], self.names[*b]
            ));
        }
        let best = [certain, usual, of_day, possible]
            .into_iter()
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        Ok(self.only(&best, "the time")?.map(|time| (time, None)))
    }

    /// A column with the day, to go with a time column that has only the clock.
    pub fn date(&self, time: usize) -> Option<usize> {
        self.matching(&["date", "day"], key).into_iter().find(|&at| at != time)
    }

    pub fn duration(&self) -> Option<usize> {
        self.matching(&["duration"], |name| with_unit(name).0).first().copied()
    }

    pub fn score(&self) -> Option<usize> {
        SCORES.iter().find_map(|name| self.find(name))
    }
}
