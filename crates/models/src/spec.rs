use std::fmt;
use std::str::FromStr;

use crate::registry::{self, Domain, Entry};
use crate::{AlphaSearch, Error, Model};

/// A model with checked parameters, written `sd` or `lasso:alpha=1e-3`.
///
/// It displays in a canonical form with every parameter, so equal settings display alike.
#[derive(Clone, Debug)]
pub struct ModelSpec {
    entry: &'static Entry,
    values: Vec<String>,
}

impl PartialEq for ModelSpec {
    fn eq(&self, other: &Self) -> bool {
        self.entry.name == other.entry.name && self.values == other.values
    }
}

impl FromStr for ModelSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let entry = registry::find(name.trim())?;
        let values = entry.parameters.iter().map(|parameter| parameter.default.into()).collect();
        let mut spec = Self { entry, values };
        for setting in settings.split([',', ':']).filter(|setting| !setting.trim().is_empty()) {
            let (key, value) = setting.split_once('=').ok_or_else(|| {
                Error(format!("`{setting}` in `{text}` is not of the form parameter=value"))
            })?;
            spec.set(key.trim(), value.trim())?;
        }
        Ok(spec)
    }
}

impl fmt::Display for ModelSpec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.entry.name)?;
        for (at, (name, value)) in self.values().enumerate() {
            write!(out, "{}{name}={value}", if at == 0 { ':' } else { ',' })?;
        }
        Ok(())
    }
}

impl ModelSpec {
    /// The model's entry in the registry.
    pub fn entry(&self) -> &'static Entry {
        self.entry
    }

    /// Every parameter with its value.
    pub fn values(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let names = self.entry.parameters.iter().map(|parameter| parameter.name);
        names.zip(self.values.iter().map(String::as_str))
    }

    /// Changes one parameter.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        let Entry { name, parameters, .. } = self.entry;
        let at =
            parameters.iter().position(|parameter| parameter.name == key).ok_or_else(|| {
                let known: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
                let known = if known.is_empty() { "none".into() } else { known.join(", ") };
                Error(format!("`{name}` has no parameter `{key}`; it has {known}"))
            })?;
        let Domain { words, .. } = parameters[at].domain;
        let domain = &parameters[at].domain;
        let checked =
            if words.contains(&value) { Some(value.into()) } else { domain.numbers(value) };
        self.values[at] = checked
            .ok_or_else(|| Error(format!("`{key}` of `{name}` must be {domain}, not `{value}`")))?;
        Ok(())
    }

    pub(crate) fn text(&self, key: &str) -> &str {
        self.values().find(|value| value.0 == key).map_or("", |value| value.1)
    }

    /// A numeric parameter; NaN where it is set to a word.
    pub(crate) fn number(&self, key: &str) -> f64 {
        self.text(key).parse().unwrap_or(f64::NAN)
    }

    /// The search that must settle this model's `alpha` before it can be built, if any.
    pub fn search(&self) -> Option<AlphaSearch> {
        (self.text("alpha") == registry::SEARCH).then(|| AlphaSearch {
            targets: self.number("search_targets") as usize,
            patience: self.number("patience") as usize,
        })
    }

    /// The same model with `alpha` settled, and the search's own settings back at their defaults.
    pub fn with_alpha(&self, alpha: f64) -> Result<Self, Error> {
        format!("{}:alpha={alpha}", self.entry.name).parse()
    }

    /// A rough cost of one target in microseconds, given the links and the contacts per step.
    pub fn cost(&self, links: f64, contacts_per_step: f64, window: usize) -> f64 {
        (self.entry.cost)(self, links, contacts_per_step, window as f64)
    }

    /// The number of tasks that a thousand targets are cut into.
    pub fn blocks(&self) -> usize {
        (self.entry.blocks)(self)
    }

    /// Refuses a window that is too short to fit the model.
    pub fn check_window(&self, window: usize) -> Result<(), Error> {
        let Entry { name, min_window, .. } = *self.entry;
        if window < min_window {
            return Err(Error(format!(
                "`{name}` needs a window of at least {min_window} steps, and this one has {window}"
            )));
        }
        Ok(())
    }

    /// Builds the model for a window of so many steps.
    pub fn build(&self, window: usize, seed: u64) -> Result<Box<dyn Model>, Error> {
        self.check_window(window)?;
        if self.search().is_some() {
            return Err(Error(format!("`{}` needs a value for alpha here", self.entry.name)));
        }
        Ok((self.entry.build)(self, window, seed))
    }
}
