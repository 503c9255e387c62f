use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::OnceLock;

use crate::{LinkId, NodeId};

/// Ego networks are remembered while all of them together hold at most this many links.
const REMEMBERED_EGO_LINKS: usize = 48_000_000;

/// Searching one list of partners beats merging it with another once it is so many times as long.
const LOPSIDED: usize = 16;

/// A static graph of links, which can grow.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    ends: Vec<[NodeId; 2]>,
    /// Per node, sorted by the other end.
    incident: Vec<Vec<(NodeId, LinkId)>>,
    egos: Vec<OnceLock<Ego>>,
    ego_links: usize,
}

/// The links that share a node with one link.
#[derive(Clone, Debug, Default)]
pub struct Ego {
    /// The other two sides of each triangle.
    pub triangles: Vec<[LinkId; 2]>,
    /// The neighbours that close no triangle with it.
    pub open: Vec<LinkId>,
}

/// How often a graph's paths of length two are closed.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Clustering {
    /// The mean over nodes of the share of neighbour pairs that are linked.
    pub mean_local: f64,
    /// The share of all neighbour pairs that are linked.
    pub transitivity: f64,
    /// The mean number of triangles that a link is a side of.
    pub triangles_per_link: f64,
}

impl Graph {
    /// The graph of these links, numbered in order.
    pub fn new(links: &[[NodeId; 2]]) -> Self {
        let mut graph = Self::default();
        graph.extend(links);
        graph
    }

    /// Adds links, which take the next numbers.
    pub fn extend(&mut self, links: &[[NodeId; 2]]) {
        for &[a, b] in links {
            let link = self.ends.len() as LinkId;
            self.ends.push([a, b]);
            self.incident.resize_with(self.incident.len().max(a.max(b) as usize + 1), Vec::new);
            for (node, other) in [(a, b), (b, a)] {
                let list = &mut self.incident[node as usize];
                self.ego_links += 2 * list.len();
                list.push((other, link));
            }
        }
        self.egos.resize_with(self.ends.len(), OnceLock::new);
        let mut touched = links.as_flattened().to_vec();
        touched.sort_unstable();
        touched.dedup();
        for node in touched {
            // The stable sort is quick on a list that is sorted but for its end.
            self.incident[node as usize].sort();
            if self.remembers_egos() {
                self.incident[node as usize]
                    .iter()
                    .for_each(|&(_, link)| _ = self.egos[link as usize].take());
            }
        }
    }

    fn remembers_egos(&self) -> bool {
        self.ego_links <= REMEMBERED_EGO_LINKS
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        self.incident.len()
    }

    /// The number of links.
    pub fn link_count(&self) -> usize {
        self.ends.len()
    }

    /// The two nodes of a link.
    #[inline]
    pub fn ends(&self, link: LinkId) -> [usize; 2] {
        self.ends[link as usize].map(|node| node as usize)
    }

    /// The links of a node, each with its other end.
    #[inline]
    pub fn incident(&self, node: usize) -> &[(NodeId, LinkId)] {
        &self.incident[node]
    }

    /// The link between two nodes, if there is one.
    #[inline]
    pub fn link_between(&self, a: usize, b: usize) -> Option<LinkId> {
        let list = self.incident.get(a)?;
        list.binary_search_by_key(&(b as NodeId), |entry| entry.0).ok().map(|at| list[at].1)
    }

    /// The links that share a node with `link`.
    pub fn ego(&self, link: LinkId) -> Cow<'_, Ego> {
        if self.remembers_egos() {
            Cow::Borrowed(self.egos[link as usize].get_or_init(|| self.find_ego(link)))
        } else {
            Cow::Owned(self.find_ego(link))
        }
    }

    /// The links at either end of a link. It is among them twice.
    pub fn around(&self, link: LinkId) -> impl Iterator<Item = LinkId> {
        self.ends(link).into_iter().flat_map(|end| self.incident(end)).map(|&(_, link)| link)
    }

    /// The number of links at each end of a link, itself included.
    #[inline]
    pub fn degrees(&self, link: LinkId) -> [usize; 2] {
        self.ends(link).map(|node| self.incident[node].len())
    }

    /// The other two sides of each of a link's triangles. Beside a hub, the work follows the other end.
    pub fn triangles(&self, link: LinkId) -> Cow<'_, [[LinkId; 2]]> {
        let ([a, b], [of_a, of_b]) = (self.ends(link), self.degrees(link));
        let through = |few: usize, many: usize| {
            self.incident(few).iter().filter_map(move |&(other, side)| {
                Some([side, self.link_between(many, other as usize)?])
            })
        };
        match () {
            () if of_a * LOPSIDED < of_b => through(a, b).collect(),
            () if of_b * LOPSIDED < of_a => {
                through(b, a).map(|[right, left]| [left, right]).collect()
            }
            () => match self.ego(link) {
                Cow::Borrowed(ego) => Cow::Borrowed(&ego.triangles),
                Cow::Owned(ego) => Cow::Owned(ego.triangles),
            },
        }
    }

    fn find_ego(&self, link: LinkId) -> Ego {
        let [left, right] = self.ends(link).map(|node| self.incident(node));
        let mut triangles = Vec::with_capacity(left.len().min(right.len()));
        let mut open = Vec::with_capacity(left.len() + right.len());
        let (mut l, mut r) = (0, 0);
        while l < left.len() && r < right.len() {
            let order = left[l].0.cmp(&right[r].0);
            match order {
                Ordering::Equal => triangles.push([left[l].1, right[r].1]),
                _ => open.push(if order.is_lt() { left[l].1 } else { right[r].1 }),
            }
            l += usize::from(order.is_le());
            r += usize::from(order.is_ge());
        }
        open.extend(left[l..].iter().chain(&right[r..]).map(|entry| entry.1));
        open.retain(|&other| other != link);
        Ego { triangles, open }
    }

    /// Mean local clustering and transitivity.
    pub fn clustering(&self) -> Clustering {
        let mut closed = vec![0; self.node_count()];
        for link in 0..self.link_count() as LinkId {
            let triangles = self.triangles(link).len();
            self.ends(link).into_iter().for_each(|node| closed[node] += triangles);
        }
        let pairs = self.incident.iter().map(|list| list.len() * list.len().saturating_sub(1));
        let local = closed.iter().zip(pairs.clone()).map(|(&c, p)| c as f64 / p.max(1) as f64);
        Clustering {
            mean_local: local.sum::<f64>() / self.node_count().max(1) as f64,
            transitivity: closed.iter().sum::<usize>() as f64 / pairs.sum::<usize>().max(1) as f64,
            triangles_per_link: closed.iter().sum::<usize>() as f64
                / (2 * self.link_count()).max(1) as f64,
        }
    }
}
