//! Compiles `content/rails.toml` into statics, so that the browser needs no TOML parser and an
//! invalid value fails the build.

mod compile;
#[allow(dead_code)]
#[path = "../src/enums.rs"]
mod enums;
mod error;
mod schema;
mod values;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

const DATA_FILE: &str = "content/rails.toml";

fn main() {
    if let Err(error) = generate_data_module() {
        let message = error.to_string().replace('\n', " ");
        println!("cargo::error={DATA_FILE}: {message}");
    }
}

fn generate_data_module() -> Result<(), Box<dyn Error>> {
    let input_path = format!("../../../{DATA_FILE}");
    println!("cargo::rerun-if-changed={input_path}");
    let code = compile::compile_data_file(&fs::read_to_string(input_path)?)?;
    let output_directory = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(output_directory.join("data.rs"), code)?;
    Ok(())
}
