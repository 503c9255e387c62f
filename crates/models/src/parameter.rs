//! A model's parameters: typed fields, each with its name and the values that it takes.

/// One field of a [`Recipe`](crate::Recipe), lent out so that it can be shown or set from text.
pub struct Parameter<'a> {
    /// Its name in specs and commands.
    pub name: &'static str,
    /// What it means.
    pub help: &'static str,
    /// Its present value, as it would be typed.
    pub value: String,
    /// The values that it takes, in words.
    pub domain: String,
    /// What it needs in order to take effect, if that is lacking.
    pub(crate) lacks: Option<&'static str>,
    /// Stores a value, and says whether it lies in the domain.
    pub(crate) set: Box<dyn FnOnce(&str) -> bool + 'a>,
}

impl<'a> Parameter<'a> {
    pub(crate) fn new<D: Domain + 'a>(
        name: &'static str,
        field: &'a mut D::Value,
        domain: D,
        help: &'static str,
    ) -> Self {
        let (value, described) = (domain.spell(field), domain.describe());
        let set = move |text: &str| domain.read(text).map(|value| *field = value).is_some();
        Self { name, help, value, domain: described, lacks: None, set: Box::new(set) }
    }

    /// Makes it an error to give this parameter unless the condition holds.
    pub(crate) fn only_with(self, holds: bool, condition: &'static str) -> Self {
        Self { lacks: (!holds).then_some(condition), ..self }
    }
}

/// The values that a parameter takes.
pub(crate) trait Domain {
    type Value;

    fn read(&self, text: &str) -> Option<Self::Value>;

    /// The one spelling of a value, so that equal values share their cached results.
    fn spell(&self, value: &Self::Value) -> String;

    fn describe(&self) -> String;
}

/// Numbers from one bound to another.
pub(crate) struct Between(pub f64, pub f64);

impl Domain for Between {
    type Value = f64;

    fn read(&self, text: &str) -> Option<f64> {
        // Adding 0 turns -0 into 0.
        text.parse().ok().filter(|number| (self.0..=self.1).contains(number)).map(|n: f64| n + 0.0)
    }

    fn spell(&self, value: &f64) -> String {
        value.to_string()
    }

    fn describe(&self) -> String {
        format!("a number from {} to {}", self.0, self.1)
    }
}

/// Whole numbers from 1.
pub(crate) struct Count;

impl Count {
    const MOST: f64 = 1e9;
}

impl Domain for Count {
    type Value = usize;

    fn read(&self, text: &str) -> Option<usize> {
        Between(1.0, Self::MOST).read(text).filter(|n| n.fract() == 0.0).map(|n| n as usize)
    }

    fn spell(&self, value: &usize) -> String {
        value.to_string()
    }

    fn describe(&self) -> String {
        format!("a whole number from 1 to {}", Self::MOST)
    }
}

/// Another domain, or a word that stands for `None`.
pub(crate) struct Or<D>(pub D, pub &'static str);

impl<D: Domain> Domain for Or<D> {
    type Value = Option<D::Value>;

    fn read(&self, text: &str) -> Option<Self::Value> {
        if text == self.1 { Some(None) } else { self.0.read(text).map(Some) }
    }

    fn spell(&self, value: &Self::Value) -> String {
        value.as_ref().map_or(self.1.into(), |value| self.0.spell(value))
    }

    fn describe(&self) -> String {
        format!("{} or `{}`", self.0.describe(), self.1)
    }
}

/// Values of another domain, joined by `/`.
pub(crate) struct Several<D>(pub D);

impl<D: Domain> Domain for Several<D> {
    type Value = Vec<D::Value>;

    fn read(&self, text: &str) -> Option<Self::Value> {
        text.split('/').map(|part| self.0.read(part)).collect()
    }

    fn spell(&self, values: &Self::Value) -> String {
        values.iter().map(|value| self.0.spell(value)).collect::<Vec<_>>().join("/")
    }

    fn describe(&self) -> String {
        format!("values joined by /, each {}", self.0.describe())
    }
}

/// Words, each with the value that it stands for.
pub(crate) struct OneOf<T: 'static>(pub &'static [(&'static str, T)]);

impl<T: Copy + PartialEq> Domain for OneOf<T> {
    type Value = T;

    fn read(&self, text: &str) -> Option<T> {
        self.0.iter().find_map(|&(word, value)| (word == text).then_some(value))
    }

    fn spell(&self, wanted: &T) -> String {
        let word = self.0.iter().find_map(|(word, value)| (value == wanted).then_some(*word));
        word.unwrap_or_default().into()
    }

    fn describe(&self) -> String {
        self.0.iter().map(|(word, _)| format!("`{word}`")).collect::<Vec<_>>().join(" or ")
    }
}
