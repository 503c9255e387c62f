//! Who belongs with whom, beyond common partners: a class, a ward or a department.

use linkcast_network::NodeId;
use linkcast_network::random::uniform;

use super::profiles::Profiles;

const DIMENSIONS: usize = 64;
const ROUNDS: usize = 4;

type Place = [f32; DIMENSIONS];

/// Everyone starts at a random place, and moves a few times to the middle of their partners. People
/// of one community end up together.
pub struct Communities(Vec<Place>);

impl Communities {
    pub fn of(Profiles { people, known, .. }: &Profiles) -> Self {
        let mut places = vec![[0.0; DIMENSIONS]; people.len()];
        // By rank among the known, so that people who come later change nothing.
        for (&person, rank) in known.iter().zip(0..) {
            places[person as usize] = std::array::from_fn(|at| {
                uniform(0, rank * DIMENSIONS as u64 + at as u64) as f32 - 0.5
            });
        }
        for _ in 0..ROUNDS {
            let moved = |(person, own): (&super::profiles::Person, &Place)| {
                let mut place = own.map(|part| part * 0.5);
                for &(partner, strength) in &person.circle {
                    place
                        .iter_mut()
                        .zip(&places[partner as usize])
                        .for_each(|(part, other)| *part += strength as f32 * other);
                }
                let length = product(&place, &place).sqrt().max(f32::MIN_POSITIVE);
                place.map(|part| part / length)
            };
            places = people.iter().zip(&places).map(moved).collect();
        }
        Self(places)
    }

    /// The cosine of two people's places: near 1 within a community.
    pub fn kinship(&self, a: NodeId, b: NodeId) -> f64 {
        product(&self.0[a as usize], &self.0[b as usize]).into()
    }
}

/// Eight running sums let the compiler use vector instructions.
fn product(a: &Place, b: &Place) -> f32 {
    let lane = |lane: usize| (lane..DIMENSIONS).step_by(8).map(|at| a[at] * b[at]).sum::<f32>();
    std::array::from_fn::<f32, 8, _>(lane).iter().sum()
}
