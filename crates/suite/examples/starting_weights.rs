//! Prints the pair model's starting weights, as some data sets give them. The shipped ones come from
//!
//! ```text
//! cargo run --release --example starting_weights Hospital Workplace PrimarySchool \
//!     > weights.txt && mv weights.txt crates/forecast/src/pairs/starting_weights.txt
//! ```

use linkcast_engine::Quiet;
use linkcast_forecast::{Past, starting_weights};
use linkcast_suite::contacts::Contacts;

fn main() -> anyhow::Result<()> {
    let open =
        |name: String| Contacts::open(name.into(), Default::default(), Default::default(), &Quiet);
    let all: Vec<Contacts> = std::env::args().skip(1).map(open).collect::<Result<_, _>>()?;
    let pasts: Vec<_> =
        all.iter().map(|each| Past::whole(&each.data.network, &each.data.zones)).collect();
    print!("{}", starting_weights(&pasts));
    Ok(())
}
