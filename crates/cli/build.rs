//! Links the binary at a fixed address on Linux. Otherwise the loader relocates polars' tables at
//! every start, which takes longer than scoring a small file.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
