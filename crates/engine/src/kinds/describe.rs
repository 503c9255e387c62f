//! A data set's sizes and clustering.

use std::sync::Arc;

use anyhow::Result;
use linkcast_network::Clustering;
use linkcast_tables::Measure;
use serde::Serialize;

use crate::kind::{Pending, Procedure, Sheets};
use crate::queue::{Requests, Ticket};
use crate::task::{Running, Task};
use crate::{Data, Kind, Layout, Models, UsualFigure, spoken};

pub static DESCRIBE: Kind = Kind {
    name: "describe",
    summary: "Sizes and clustering.",
    models: Models::None,
    has_strategies: false,
    figure: UsualFigure::None,
    prepare: |_, _| Arc::new(Describe),
};

static NODES: Measure = Measure::new("nodes", "Nodes N", "The people who have any contact.");
static LINKS: Measure = Measure::new("links", "Links M", "The pairs that meet at least once.");
static STEPS: Measure = Measure::new(
    "steps",
    "Steps T",
    "The snapshots: distinct times or bins, without the empty ones unless those are kept.",
);
static CONTACTS: Measure =
    Measure::new("contacts", "Contacts", "The pairs that are active, summed over the steps.");
static RESOLUTION: Measure =
    Measure::new("resolution", "Resolution", "The usual length of a step.");
static CONTACT: Measure = Measure::new("contact", "Kind of contact", "");
static PLACE: Measure = Measure::new("place", "Place", "");
static MEAN_CLUSTERING: Measure = Measure::new(
    "mean_clustering",
    "Mean clustering",
    "The share of a node's pairs of partners that are linked too, averaged over the nodes.",
);
static TRANSITIVITY: Measure = Measure::new(
    "transitivity",
    "Transitivity",
    "The share of all pairs of a node's partners that are linked too.",
);
static TRIANGLES: Measure = Measure::new(
    "triangles_per_link",
    "Triangles per link",
    "The mean number of partners that a link's two ends share.",
);

/// It has no settings of its own, and is its own task.
#[derive(Serialize)]
struct Describe;

impl Procedure for Describe {
    fn layouts(&self) -> Vec<Layout> {
        let sizes = Layout::new(
            "",
            &[],
            &[&NODES, &LINKS, &STEPS, &CONTACTS, &RESOLUTION, &CONTACT, &PLACE],
        );
        vec![sizes.and([&MEAN_CLUSTERING, &TRANSITIVITY, &TRIANGLES])]
    }

    fn queue(&self, requests: &mut Requests<'_>) -> Result<Box<dyn Pending>> {
        let clustering = requests.add(Self, None);
        Ok(Box::new(Queued { data: requests.data.clone(), clustering }))
    }
}

impl Task for Describe {
    type Output = Clustering;

    fn describe(&self) -> String {
        "clustering".into()
    }

    fn run(&self, data: &Data, running: &Running<'_>) -> Result<Clustering> {
        running.tick(1)?;
        Ok(data.network.aggregate().clustering())
    }
}

struct Queued {
    data: Arc<Data>,
    clustering: Ticket<Describe>,
}

impl Pending for Queued {
    fn tabulate(&self, sheets: &mut Sheets<'_>) {
        let (Some(clustering), network) = (self.clustering.output(), &self.data.network) else {
            return;
        };
        sheets
            .row("", &[])
            .set(&NODES, network.node_count())
            .set(&LINKS, network.link_count())
            .set(&STEPS, network.step_count())
            .set(&CONTACTS, network.snapshots().contact_count())
            .set(&RESOLUTION, spoken(network.resolution(), network.clock()))
            .set(&CONTACT, self.data.description.contact.clone())
            .set(&PLACE, self.data.description.place.clone())
            .set(&MEAN_CLUSTERING, clustering.mean_local)
            .set(&TRANSITIVITY, clustering.transitivity)
            .set(&TRIANGLES, clustering.triangles_per_link);
    }
}
