//! Prints a synthetic contact list as `t i j`, for benchmarks and examples.
//!
//! `cargo run --release -p linkcast-network --example synthetic PEOPLE STEPS SEED`

use std::error::Error;
use std::io::{BufWriter, Write};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<u32> =
        std::env::args().skip(1).map(|text| text.parse()).collect::<Result<_, _>>()?;
    let [people @ (2..), steps, seed] = arguments[..] else {
        return Err("give PEOPLE (at least 2), STEPS and SEED".into());
    };
    let network = linkcast_network::synthetic::network(people, steps as usize, seed.into());
    let mut out = BufWriter::new(std::io::stdout().lock());
    for (time, a, b) in network.rows() {
        writeln!(out, "{time} {a} {b}")?;
    }
    Ok(out.flush()?)
}
