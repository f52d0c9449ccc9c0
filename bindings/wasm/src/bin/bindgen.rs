//! `bindgen MODULE FOLDER` writes a module's JavaScript glue. This has to be done by exactly the
//! module's version of wasm-bindgen, which `Cargo.lock` ensures here and an installed tool does not.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("engine").remove_name_section(true).web(true)?;
    Ok(bindgen.generate(folder)?)
}
