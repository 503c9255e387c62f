use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexSet;
use linkcast_io::Binning;
use linkcast_tables::{Key, KeyColumn, Role, TableBuilder};

use crate::kind::Procedure;
use crate::{Contender, Dataset, Kind, Layout, Reader, Settings};

/// Settings that every table lists where they apply, swept or not.
const ALWAYS_LISTED: [&str; 2] = ["protocol", "window"];

/// One measurement, made for each of its cases.
#[derive(Clone, PartialEq)]
pub struct Experiment {
    /// The name of its main table.
    pub name: String,
    /// In the order of their rows.
    pub cases: Vec<Case>,
    /// Its first case as it was given, which decides the columns of its tables.
    template: Case,
}

/// One data set with one choice of settings, and the models that are compared on it.
#[derive(Clone)]
pub struct Case {
    /// What is measured.
    pub kind: &'static Kind,
    /// The data.
    pub dataset: Arc<Dataset>,
    /// How it is binned.
    pub binning: Binning,
    /// The settings that take effect, defaults included.
    pub used: Settings,
    /// The data set and the settings that its rows list.
    pub keys: Vec<Key>,
    /// The first is the baseline.
    pub contenders: Arc<[Contender]>,
    pub(crate) procedure: Arc<dyn Procedure>,
}

impl PartialEq for Case {
    fn eq(&self, other: &Self) -> bool {
        self.kind.name == other.kind.name
            && self.dataset == other.dataset
            && self.used == other.used
            && self.keys == other.keys
            && self.contenders == other.contenders
    }
}

impl Case {
    /// A case whose rows list the `swept` settings. Those that it does not read are not in `used`.
    pub fn new(
        kind: &'static Kind,
        dataset: Arc<Dataset>,
        settings: &Settings,
        swept: &[&str],
        contenders: Arc<[Contender]>,
    ) -> Result<Self> {
        let mut reader = Reader::new(settings)?;
        let binning = reader.binning(&dataset.description.binning);
        let procedure = (kind.prepare)(&mut reader, contenders.clone());
        let used = reader.into_used();
        let values = [used.keys(), settings.keys()].concat();
        let always = ALWAYS_LISTED.into_iter().filter(|name| used.has(name));
        let listed: IndexSet<&str> = always.chain(swept.iter().copied()).collect();
        let listed = listed
            .into_iter()
            .filter_map(|name| values.iter().find(|key| key.name == name).cloned());
        let keys = [Key::new("dataset", dataset.description.name.as_str())]
            .into_iter()
            .chain(listed)
            .collect();
        Ok(Self { kind, dataset, binning, used, keys, contenders, procedure })
    }
}

impl Experiment {
    /// An experiment of these cases, which share their kind and their models. There must be one.
    pub fn new(name: impl Into<String>, cases: Vec<Case>) -> Self {
        Self { name: name.into(), template: cases[0].clone(), cases }
    }

    /// Runs only these of its models. Its tables keep their columns.
    pub fn narrow_to(&mut self, contenders: Arc<[Contender]>) -> Result<()> {
        for case in &mut self.cases {
            case.procedure = (case.kind.prepare)(&mut Reader::new(&case.used)?, contenders.clone());
            case.contenders = contenders.clone();
        }
        Ok(())
    }

    /// What it measures.
    pub fn kind(&self) -> &'static Kind {
        self.template.kind
    }

    /// The models, which all its cases share.
    pub fn contenders(&self) -> &[Contender] {
        &self.template.contenders
    }

    /// The layouts of its tables, the main one first.
    pub fn layouts(&self) -> Vec<Layout> {
        self.template.procedure.layouts()
    }

    /// One of its tables, without rows.
    pub fn empty_table(&self, layout: &Layout) -> TableBuilder {
        let roles = [Role::Dataset].into_iter().chain(std::iter::repeat(Role::Setting));
        let of_case =
            self.template.keys.iter().zip(roles).map(|(key, role)| KeyColumn::new(&key.name, role));
        let of_models: IndexSet<String> =
            self.contenders().iter().flat_map(Contender::keys).map(|key| key.name).collect();
        let of_models = of_models.into_iter().map(|name| KeyColumn::new(name, Role::Model));
        let role = |name: &str| if name == "strategy" { Role::Model } else { Role::Detail };
        let details = layout.keys.iter().map(|&name| KeyColumn::new(name, role(name)));
        TableBuilder::new(
            of_case.chain(of_models).chain(details).collect(),
            layout.measures.clone(),
        )
    }
}
