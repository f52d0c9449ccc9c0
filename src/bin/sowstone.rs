//! The engine.

fn main() -> std::process::ExitCode {
    sowstone::engine_main(sowstone::Catalog::default())
}
