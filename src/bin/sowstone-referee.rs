//! The referee.

fn main() -> std::process::ExitCode {
    sowstone::referee_main(sowstone::Catalog::default())
}
