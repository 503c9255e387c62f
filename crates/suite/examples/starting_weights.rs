//! Prints a model's starting weights, as some data sets give them. `just weights` makes the shipped ones.
//!
//! ```text
//! cargo run --release --example starting_weights pairs Hospital Workplace PrimarySchool
//! cargo run --release --example starting_weights multiscale HighSchool2011 Baboons mine.csv
//! ```

use anyhow::{Result, bail};
use linkcast_engine::Quiet;
use linkcast_forecast::Past;
use linkcast_network::Protocol;
use linkcast_suite::contacts::Contacts;

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let model = arguments.next().unwrap_or_default();
    let open =
        |name: String| Contacts::open(name.into(), Default::default(), Default::default(), &Quiet);
    let all: Vec<Contacts> = arguments.map(open).collect::<Result<_>>()?;
    let data = all.iter().map(|each| &each.data);
    let weights = match (model.as_str(), all.len()) {
        ("pairs", 1..) => linkcast_forecast::starting_weights(&Vec::from_iter(
            data.map(|data| Past::whole(&data.network, &data.zones)),
        )),
        ("multiscale", 1..) => {
            let networks = data.flat_map(|data| {
                [Protocol::Paper, Protocol::PastOnly].map(|protocol| data.under(protocol))
            });
            linkcast_models::starting_weights(&Vec::from_iter(networks))
        }
        _ => bail!("name a model, `pairs` or `multiscale`, and then the data sets"),
    };
    print!("{weights}");
    Ok(())
}
