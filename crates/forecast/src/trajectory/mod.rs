//! Possible futures: a past day's contacts, handed to pairs that the pair model draws.

mod casting;
mod groups;
mod member;
mod outlook;
mod scaling;
mod waiting;

pub use casting::Pairs;
pub use member::Member;
pub use outlook::Outlook;
