use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::{Entry, Error, Model, Recipe, registry};

/// A model with checked parameters, written `sd` or `lasso:alpha=1e-3`.
///
/// It displays in a canonical form with every parameter, so equal settings display alike.
#[derive(Clone, Debug)]
pub struct ModelSpec {
    entry: &'static Entry,
    recipe: Arc<dyn Recipe>,
    values: Vec<ParameterValue>,
}

/// The value of one parameter of a [`ModelSpec`].
#[derive(Clone, Debug)]
pub struct ParameterValue {
    /// The parameter.
    pub name: &'static str,
    /// The value in its canonical spelling.
    pub value: String,
    /// False where it is the default.
    pub is_given: bool,
}

impl PartialEq for ModelSpec {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl FromStr for ModelSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let entry = registry::find(name.trim())?;
        let mut given = Vec::new();
        for setting in settings.split([',', ':']).filter(|setting| !setting.trim().is_empty()) {
            let (key, value) = setting.split_once('=').ok_or_else(|| {
                Error(format!("`{setting}` in `{text}` is not of the form parameter=value"))
            })?;
            given.push((key.trim(), value.trim()));
        }
        Self::new(entry, &given)
    }
}

impl fmt::Display for ModelSpec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.entry.name)?;
        for (at, ParameterValue { name, value, .. }) in self.values.iter().enumerate() {
            write!(out, "{}{name}={value}", if at == 0 { ':' } else { ',' })?;
        }
        Ok(())
    }
}

impl ModelSpec {
    fn new(entry: &'static Entry, given: &[(&str, &str)]) -> Result<Self, Error> {
        let (model, mut recipe) = (entry.name, (entry.recipe)());
        for (at, &(key, value)) in given.iter().enumerate() {
            let parameters = recipe.parameters();
            let known: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
            let Some(parameter) = parameters.into_iter().find(|parameter| parameter.name == key)
            else {
                let known = if known.is_empty() { "none".into() } else { known.join(", ") };
                return Err(Error(format!("`{model}` has no parameter `{key}`; it has {known}")));
            };
            if given[..at].iter().any(|&(earlier, _)| earlier == key) {
                return Err(Error(format!("`{key}` of `{model}` is given twice; keep one")));
            }
            if !(parameter.set)(value) {
                let domain = parameter.domain;
                return Err(Error(format!("`{key}` of `{model}` must be {domain}, not `{value}`")));
            }
        }
        let mut values = Vec::new();
        for parameter in recipe.parameters() {
            let (name, value) = (parameter.name, parameter.value);
            let is_given = given.iter().any(|&(key, _)| key == name);
            if let Some(condition) = parameter.lacks.filter(|_| is_given) {
                return Err(Error(format!(
                    "`{name}` of `{model}` has no effect without {condition}"
                )));
            }
            values.push(ParameterValue { name, value, is_given });
        }
        Ok(Self { entry, recipe: recipe.into(), values })
    }

    /// The model's entry in the registry.
    pub fn entry(&self) -> &'static Entry {
        self.entry
    }

    /// Its parameters as the model reads them.
    pub fn recipe(&self) -> &dyn Recipe {
        &*self.recipe
    }

    /// Every parameter with its value.
    pub fn values(&self) -> &[ParameterValue] {
        &self.values
    }

    /// The same model with one more parameter given.
    pub fn with(&self, key: &str, value: &str) -> Result<Self, Error> {
        let earlier = self.values.iter().filter(|parameter| parameter.is_given);
        let earlier = earlier.map(|parameter| (parameter.name, parameter.value.as_str()));
        Self::new(self.entry, &earlier.chain([(key, value)]).collect::<Vec<_>>())
    }

    /// The model that a search leaves: with this `alpha`, and without the search's own parameters.
    pub fn with_alpha(&self, alpha: f64) -> Result<Self, Error> {
        Self::new(self.entry, &[("alpha", &alpha.to_string())])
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
        if self.recipe.search().is_some() {
            return Err(Error(format!("`{}` needs a value for alpha here", self.entry.name)));
        }
        Ok((self.entry.build)(&*self.recipe, window, seed))
    }
}
