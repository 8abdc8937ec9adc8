use std::fs;

use pliant_ffi::pliant_version;

#[test]
fn the_header_is_what_the_source_generates() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut fresh = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/lib.rs")
        .generate()
        .unwrap()
        .write(&mut fresh);
    if std::env::var_os("PLIANT_WRITE_HEADER").is_some() {
        fs::write("include/pliant.h", &fresh).unwrap();
    }
    let stored = fs::read_to_string("include/pliant.h").unwrap();
    let same = stored.lines().eq(str::from_utf8(&fresh).unwrap().lines());
    assert!(same, "run `PLIANT_WRITE_HEADER=1 cargo test -p pliant-ffi`");
}

#[test]
fn the_version_is_the_crates() {
    let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<u32>().unwrap());
    assert_eq!(pliant_version(), parts.fold(0, |version, part| 100 * version + part));
}
