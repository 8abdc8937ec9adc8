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

/// A header's declarations without comments: each as its words, and a struct's fields apart.
fn declarations(path: &str) -> Vec<(String, Vec<String>)> {
    let text = fs::read_to_string(path).unwrap();
    let (mut all, mut open, mut words) = (Vec::new(), None::<(String, Vec<String>)>, Vec::new());
    for line in text.lines().map(|line| line.split("//").next().unwrap().trim()) {
        words.extend(line.split_whitespace());
        if !(line.starts_with(['#', '}']) || line.ends_with([';', '{'])) {
            continue;
        }
        let whole = std::mem::take(&mut words).join(" ");
        match &mut open {
            Some(_) if line.starts_with('}') => all.extend(open.take()),
            Some((_, fields)) => fields.push(whole),
            None if line.starts_with("typedef struct") => open = Some((whole, Vec::new())),
            None => all.push((whole, Vec::new())),
        }
    }
    all
}

#[test]
fn the_header_has_only_gained_since_each_release() {
    check_only_gained("tests/frozen/pliant.h");
    check_only_gained("tests/frozen/0.1.1/pliant.h");
}

fn check_only_gained(frozen: &str) {
    let (old, new) = (declarations(frozen), declarations("include/pliant.h"));
    assert!(old.len() > 130 && old.iter().filter(|own| !own.1.is_empty()).count() > 20);
    for (name, fields) in old.iter().filter(|own| !own.0.starts_with("#define PLIANT_VERSION ")) {
        // Only options and records are passed with their size.
        let fixed = ["positions", "scene", "body", "scope", "results", "transform"];
        let may_grow = !fixed.iter().any(|own| *name == format!("typedef struct pliant_{own} {{"));
        let kept = |own: &Vec<String>| own == fields || (may_grow && own.starts_with(fields));
        let is_there = new.iter().any(|own| own.0 == *name && kept(&own.1));
        assert!(is_there, "`{name}` has changed since {frozen}");
    }
}
