set positional-arguments

linkcast := "cargo run --release --quiet --"

# List the recipes
default:
    @just --list --unsorted

# Regenerate every table and figure of the paper in results/
reproduce *flags:
    {{ linkcast }} reproduce "$@"

# The same on few targets, in out/quick/
quick *flags:
    {{ linkcast }} reproduce --quick "$@"

# Redraw the figures and the report from the committed tables
figures *flags:
    {{ linkcast }} figures "$@"

# Compute one figure of the paper, such as `just figure 7 --width-mm 85 --format pdf`
figure number *flags:
    number=${1#0}; shift; {{ linkcast }} reproduce --only "$(printf fig%02d "$number")" "$@"

# Run the whole pipeline on a synthetic network, in out/demo/
demo *flags:
    {{ linkcast }} run experiments/demo.toml "$@"

# Run the ablations, in results/ablations/
ablations: && figures
    {{ linkcast }} run experiments/ablations --out results/ablations

# Run the new model and strategies, in results/beyond/
beyond: && figures
    {{ linkcast }} run experiments/beyond --out results/beyond

# Compute the reproduction afresh and compare it with results/
verify *flags:
    {{ linkcast }} verify "$@"

# Fit the shipped starting weights again; the argument is SocioPatterns' Science Gallery as one `t i j` file
weights gallery:
    cargo run --release --example starting_weights pairs Hospital Workplace PrimarySchool > target/weights && mv target/weights crates/forecast/src/pairs/starting_weights.txt
    cargo run --release --example starting_weights multiscale HighSchool2011 Baboons "$1" > target/weights && mv target/weights crates/models/src/multiscale/neural/starting_weights.txt

# Run a spec on Slurm; further flags go to Snakemake
cluster spec *flags: build
    export LINKCAST_CLUSTER_SPEC="$1" LINKCAST_CLUSTER_LINKCAST=target/release/linkcast; shift; snakemake --snakefile experiments/cluster/Snakefile --executor slurm --jobs 100 --retries 2 "$@"

# Time linkcast, beside the peer at this path or --against another build
bench *arguments: build
    python3 bench/bench.py "$@"

# Build target/release/linkcast
build:
    cargo build --release

# Run the Rust tests
test:
    cargo test

# Install the Python package into the active environment and run its tests
test-python:
    pip install ".[test]" && pytest

# Check formatting and lints
lint:
    cargo fmt --all --check && cargo clippy --all-targets -- -D warnings
