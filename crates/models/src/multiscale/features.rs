//! What the multiscale model knows about a link: its own memory at several time scales, and that
//! of the people at its ends. Every feature uses the window alone and is symmetric in the ends.

use std::mem::offset_of;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use linkcast_network::{Graph, LinkId};

use super::memory::{
    End, Link, Memory, PARTNERS, STEPS_1, STEPS_2, STEPS_7, STEPS_25, STEPS_100, STEPS_500,
    STEPS_2500, Sums, WHOLE_WINDOW, log,
};

/// A value at each end of a link, the lesser first.
type BothEnds = [f32; 2];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Features {
    decay: Decay,
    timing: Timing,
    ends: Ends,
    triangles: Triangles,
    silence: Silence,
}

/// The link's own contacts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Decay {
    log_short_counts: [f32; 5],
    log_long_counts: [f32; 2],
    /// SD's tendency at the paper's rate.
    self_driven: f32,
    count_over_7_steps: f32,
    root_count_over_25_steps: f32,
    is_active: f32,
    was_active_before: f32,
}

/// How the link's contacts fall into episodes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Timing {
    log_age_in_steps: f32,
    log_age_by_the_clock: f32,
    log_latest_run: f32,
    log_episodes: f32,
    log_episode_length: f32,
    log_latest_pause: f32,
    is_unseen: f32,
    steadiness: [f32; 4],
}

/// The people at its ends.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Ends {
    log_other_contacts: [BothEnds; 4],
    log_share_of_contacts: [BothEnds; 3],
    log_episode_length: BothEnds,
    steadiness: BothEnds,
}

/// The partners that its ends share.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Triangles {
    log_strengths: [f32; 4],
    /// The weaker side of the strongest triangle.
    strongest: f32,
    log_count: f32,
}

/// How quiet things are around it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Silence {
    log_steps_silent: BothEnds,
    /// The place of each end among the latest partners of the other.
    log_place_as_partner: BothEnds,
    log_contacts_in_network: f32,
}

/// The number of `f32` columns in so many bytes.
const fn columns(bytes: usize) -> usize {
    bytes / size_of::<f32>()
}

pub const COUNT: usize = columns(size_of::<Features>());
/// The features as the learners take them, in the order of their fields.
pub type Row = [f32; COUNT];
/// The column that is SD's tendency.
pub const SELF_DRIVEN: usize = columns(offset_of!(Features, decay.self_driven));

/// A group of features, which can be left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    Decay,
    Timing,
    Ends,
    Triangles,
    Silence,
}

impl Group {
    /// Its columns in a [`Row`].
    pub fn columns(self) -> Range<usize> {
        let (offset, size) = match self {
            Self::Decay => (offset_of!(Features, decay), size_of::<Decay>()),
            Self::Timing => (offset_of!(Features, timing), size_of::<Timing>()),
            Self::Ends => (offset_of!(Features, ends), size_of::<Ends>()),
            Self::Triangles => (offset_of!(Features, triangles), size_of::<Triangles>()),
            Self::Silence => (offset_of!(Features, silence), size_of::<Silence>()),
        };
        columns(offset)..columns(offset + size)
    }
}

/// The features of one link for the next step.
pub fn row(memory: &mut Memory, graph: &Graph, id: LinkId) -> Row {
    let [a, b] = graph.ends(id);
    memory.focus([a, b]);
    let (link, ends) = (&memory.links[id as usize], [&memory.ends[a], &memory.ends[b]]);
    let (counts, age) = (memory.sums(&link.trace), memory.age(id));
    let (triangles, place_of_a) = triangles(ends, a, &memory.places);
    let log_place = |place: u8| log(if place == 0 { 2.0 * PARTNERS as f32 } else { place.into() });
    bytemuck::cast(Features {
        decay: decay(link, &counts, age),
        timing: timing(link, age, memory.clock_age(&link.trace)),
        ends: of_ends(ends, &counts),
        triangles,
        silence: Silence {
            log_steps_silent: sorted(ends.map(|end| end.silence)),
            log_place_as_partner: sorted([memory.places[b], place_of_a].map(log_place)),
            log_contacts_in_network: log(1.0 + memory.history.back(0).len() as f32),
        },
    })
}

fn sorted([x, y]: [f32; 2]) -> BothEnds {
    [x.min(y), x.max(y)]
}

fn decay(link: &Link, counts: &Sums, age: usize) -> Decay {
    let states = link.pattern.checked_shl(age as u32).unwrap_or(0);
    Decay {
        log_short_counts: [STEPS_1, STEPS_2, STEPS_7, STEPS_25, STEPS_100]
            .map(|scale| log(counts[scale] + 0.002)),
        log_long_counts: [STEPS_500, WHOLE_WINDOW].map(|scale| log(counts[scale] + 0.1)),
        self_driven: counts[STEPS_2],
        count_over_7_steps: counts[STEPS_7],
        root_count_over_25_steps: counts[STEPS_25].sqrt(),
        is_active: (states & 1) as f32,
        was_active_before: (states >> 1 & 1) as f32,
    }
}

fn timing(Link { trace, run, pause, .. }: &Link, age: usize, log_age_by_the_clock: f32) -> Timing {
    Timing {
        log_age_in_steps: log(1.0 + age as f32),
        log_age_by_the_clock,
        log_latest_run: log(1.0 + trace.contacts.min(*run) as f32),
        log_episodes: log(1.0 + trace.episodes as f32),
        log_episode_length: log((trace.contacts + 2) as f32 / (trace.episodes + 1) as f32),
        log_latest_pause: log(1.0 + *pause as f32),
        is_unseen: f32::from(trace.contacts == 0),
        steadiness: [STEPS_7, STEPS_25, STEPS_100, STEPS_500].map(|scale| trace.steadiness(scale)),
    }
}

fn of_ends(ends: [&End; 2], counts: &Sums) -> Ends {
    let other_contacts = |scale: usize| {
        sorted(ends.map(|end| log((end.sums[scale] - counts[scale]).max(0.0) + 0.05)))
    };
    let share = |scale: usize| {
        sorted(ends.map(|end| log((counts[scale] + 0.002) / (end.sums[scale] + 0.02))))
    };
    Ends {
        log_other_contacts: [STEPS_1, STEPS_7, STEPS_100, STEPS_2500].map(other_contacts),
        log_share_of_contacts: [STEPS_2, STEPS_25, STEPS_500].map(share),
        log_episode_length: sorted(ends.map(|end| end.persistence)),
        steadiness: sorted(ends.map(|end| end.steadiness)),
    }
}

/// The triangles, and the place of node `a` among the second end's partners, from the same pass.
fn triangles([first, second]: [&End; 2], a: usize, places: &[u8]) -> (Triangles, u8) {
    let (mut strengths, mut strongest, mut count, mut place_of_a) = ([0.0_f32; 4], 0.0_f32, 0.0, 0);
    for (partner, place) in second.partners.iter().zip(1..) {
        if partner.node as usize == a {
            place_of_a = place;
        }
        if let Some(at) = usize::from(places[partner.node as usize]).checked_sub(1) {
            let (one_side, other_side) = (&partner.roots, &first.partners[at].roots);
            (0..strengths.len())
                .for_each(|scale| strengths[scale] += one_side[scale] * other_side[scale]);
            strongest = strongest.max(one_side[0].min(other_side[0]));
            count += 1.0;
        }
    }
    let log_strengths = strengths.map(|strength| log(strength + 0.01));
    (Triangles { log_strengths, strongest, log_count: log(1.0 + count) }, place_of_a)
}
