//! A model written in Python, as one more source of the `Model` interface.

use std::sync::{Arc, OnceLock};

use linkcast_engine::{OutsideModel, Setup};
use linkcast_models::{Error, Model, Step};
use linkcast_network::{Graph, LinkId};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

/// The first exception of a model, to be raised again in the caller's thread.
pub type Raised = Arc<OnceLock<PyErr>>;

#[derive(Debug)]
pub struct PythonModel {
    identity: String,
    /// Takes the window and the seed, and returns a `linkcast._driver.Driver`.
    start: Py<PyAny>,
    raised: Option<Raised>,
}

impl PythonModel {
    pub fn new(identity: String, start: Py<PyAny>, raised: Option<Raised>) -> Self {
        Self { identity, start, raised }
    }
}

/// An exception, with the part of its traceback that lies in the model's own code.
pub fn with_traceback(py: Python<'_>, error: &PyErr) -> String {
    let explained = py
        .import("linkcast._driver")
        .and_then(|driver| driver.call_method1("explained", (error.clone_ref(py),))?.extract());
    explained.unwrap_or_else(|_| error.to_string())
}

impl OutsideModel for PythonModel {
    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn build(
        &self,
        Setup { network, window, seed, .. }: Setup<'_>,
    ) -> anyhow::Result<Box<dyn Model>> {
        let failure = Failure { message: Arc::default(), raised: self.raised.clone() };
        let started = failure.guard(|py| {
            let driver = self.start.call1(py, (window, seed))?;
            Ok((driver.getattr(py, "gap_bands")?.extract(py)?, driver))
        });
        failure.check()?;
        let (gap_bands, driver) = started.expect("nothing failed");
        Ok(Box::new(Driven {
            driver: Some(driver),
            names: network.names().into(),
            gap_bands,
            news: News::default(),
            failure,
        }))
    }
}

/// The first failure of a model or of any of its frozen copies. Python is not called after it.
#[derive(Clone)]
struct Failure {
    message: Arc<OnceLock<String>>,
    raised: Option<Raised>,
}

impl Failure {
    fn guard<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        self.check().ok()?;
        Python::attach(|py| {
            let keep = |error: PyErr| {
                _ = self.message.set(with_traceback(py, &error));
                _ = self.raised.as_ref().map(|raised| raised.set(error));
            };
            call(py).map_err(keep).ok()
        })
    }

    fn check(&self) -> Result<(), Error> {
        self.message.get().map_or(Ok(()), |message| Err(Error(message.clone())))
    }
}

/// What Python has not been told yet. Each number is a little-endian `i64`.
#[derive(Clone, Default)]
struct News {
    nodes_told: usize,
    links_told: usize,
    times: Vec<u8>,
    sizes: Vec<u8>,
    contacts: Vec<u8>,
}

/// Python is handed each step once, and never anything but the past.
struct Driven {
    /// `None` in a copy that could not be made.
    driver: Option<Py<PyAny>>,
    names: Arc<[String]>,
    gap_bands: Vec<usize>,
    news: News,
    failure: Failure,
}

impl Driven {
    /// Brings Python up to date, and then makes a call on the driver.
    fn call<T>(
        &mut self,
        graph: &Graph,
        call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>,
    ) -> Option<T> {
        let told = News {
            nodes_told: graph.node_count(),
            links_told: graph.link_count(),
            ..News::default()
        };
        let (News { nodes_told, links_told, times, sizes, contacts }, driver) =
            (std::mem::replace(&mut self.news, told), self.driver.as_ref()?);
        let ends = (links_told..graph.link_count()).flat_map(|link| graph.ends(link as LinkId));
        let links: Vec<u8> = ends.flat_map(|node| (node as i64).to_le_bytes()).collect();
        self.failure.guard(|py| {
            if !times.is_empty() {
                let [links, times, sizes, contacts] =
                    [&links, &times, &sizes, &contacts].map(|bytes| PyBytes::new(py, bytes));
                driver.call_method1(
                    py,
                    "extend",
                    (&self.names[nodes_told..graph.node_count()], links, times, sizes, contacts),
                )?;
            }
            call(driver.bind(py))
        })
    }
}

impl Model for Driven {
    fn observe(&mut self, _: &Graph, step: Step<'_>) {
        self.news.times.extend(step.time.to_le_bytes());
        self.news.sizes.extend((step.contacts.len() as i64).to_le_bytes());
        self.news
            .contacts
            .extend(step.contacts.iter().flat_map(|&link| i64::from(link).to_le_bytes()));
    }

    fn fit(&mut self, graph: &Graph) -> Result<(), Error> {
        self.call(graph, |driver| driver.call_method0("fit").map(drop));
        self.check()
    }

    fn tendencies(&mut self, graph: &Graph, gap: usize, out: &mut [f64]) {
        out.fill(0.0);
        self.call(graph, |driver| {
            let scores = driver.call_method1("scores", (gap,))?;
            let (numbers, _) = scores.extract::<&[u8]>()?.as_chunks();
            out.iter_mut().zip(numbers).for_each(|(out, &bytes)| *out = f64::from_le_bytes(bytes));
            Ok(())
        });
    }

    fn frozen(&self) -> Box<dyn Model> {
        let driver = self
            .driver
            .as_ref()
            .and_then(|driver| self.failure.guard(|py| driver.call_method0(py, "frozen")));
        let (names, gap_bands, news, failure) =
            (self.names.clone(), self.gap_bands.clone(), self.news.clone(), self.failure.clone());
        Box::new(Self { driver, names, gap_bands, news, failure })
    }

    fn check(&self) -> Result<(), Error> {
        self.failure.check()
    }

    fn gap_bands(&self) -> &[usize] {
        &self.gap_bands
    }
}
