//! The experimenter.

fn main() -> std::process::ExitCode {
    sowstone::lab_main(sowstone::Catalog::default())
}
