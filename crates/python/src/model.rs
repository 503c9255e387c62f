use std::sync::{Arc, Mutex};

use linkcast_models::{Error, Model, Step};
use linkcast_network::{Graph, LinkId};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

/// A model written in Python. It is handed copies of the past, so it can reach nothing else.
#[derive(Clone)]
pub struct PythonModel {
    /// Takes the ids, links, times, offsets and contacts so far and the window; returns `f64` bytes.
    predict: Arc<Py<PyAny>>,
    /// The exception that it raised, to be raised again in the caller's thread.
    raised: Arc<Mutex<Option<PyErr>>>,
    names: Vec<String>,
    window: usize,
    /// As little-endian `i64`.
    times: Vec<u8>,
    offsets: Vec<u8>,
    contacts: Vec<u8>,
    scores: Vec<f64>,
}

impl PythonModel {
    pub fn new(
        predict: Arc<Py<PyAny>>,
        raised: Arc<Mutex<Option<PyErr>>>,
        names: &[String],
        window: usize,
    ) -> Self {
        let (times, contacts, scores) = Default::default();
        Self {
            predict,
            raised,
            names: names.into(),
            window,
            times,
            offsets: 0_i64.to_le_bytes().into(),
            contacts,
            scores,
        }
    }
}

impl Model for PythonModel {
    fn observe(&mut self, _: &Graph, step: Step<'_>) {
        self.times.extend(step.time.to_le_bytes());
        self.contacts.extend(step.contacts.iter().flat_map(|&link| i64::from(link).to_le_bytes()));
        self.offsets.extend((self.contacts.len() as i64 / 8).to_le_bytes());
    }

    fn fit(&mut self, graph: &Graph) -> Result<(), Error> {
        let ends = (0..graph.link_count() as LinkId).flat_map(|link| graph.ends(link));
        let links: Vec<u8> = ends.flat_map(|node| (node as i64).to_le_bytes()).collect();
        let returned = Python::attach(|py| {
            let [links, times, offsets, contacts] =
                [&links, &self.times, &self.offsets, &self.contacts]
                    .map(|bytes| PyBytes::new(py, bytes));
            let scores = self.predict.call1(
                py,
                (&self.names[..graph.node_count()], links, times, offsets, contacts, self.window),
            )?;
            let bytes: &[u8] = scores.extract(py)?;
            Ok(bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect())
        });
        self.scores = returned.map_err(|error: PyErr| {
            self.raised
                .lock()
                .into_iter()
                .for_each(|mut raised| *raised = Some(Python::attach(|py| error.clone_ref(py))));
            Error(error.to_string())
        })?;
        let (given, wanted) = (self.scores.len(), graph.link_count());
        if given != wanted {
            return Err(Error(format!(
                "predict returned {given} scores for {wanted} links; return one per row of past.links"
            )));
        }
        match self.scores.iter().position(|score| !score.is_finite()) {
            Some(link) => Err(Error(format!(
                "predict returned {} for link {link}; every score must be finite",
                self.scores[link]
            ))),
            None => Ok(()),
        }
    }

    fn tendencies(&mut self, _: &Graph, _: usize, out: &mut [f64]) {
        out.copy_from_slice(&self.scores);
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}
