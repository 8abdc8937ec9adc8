//! The Rust in the README and the tutorial is that of the examples, and prints what the pages say.
#![allow(clippy::duplicate_mod, reason = "each example has the solver as a module of its own")]

use std::cell::RefCell;
use std::path::Path;
use std::{env, fs};

use pliant_io::Cells;

thread_local!(static PRINTED: RefCell<String> = RefCell::default());

/// Takes the place of the standard macro in the examples below.
macro_rules! println {
    ($($arguments:tt)*) => {
        crate::PRINTED.with_borrow_mut(|text| *text += &(format!($($arguments)*) + "\n"))
    };
}

#[path = "../../examples/cloth.rs"]
mod cloth;
#[path = "../../examples/first.rs"]
mod first;
#[path = "../../examples/jelly.rs"]
mod jelly;

/// A page's blocks of one language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = read(&format!("../{page}"));
    let fenced = text.split("```").skip(1).step_by(2);
    let own = fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    own.map(str::to_owned).collect()
}

fn read(path: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

/// An example as the pages show it: without its first comment, and with a plain `main`.
fn shown(example: &str) -> String {
    let source = read(&format!("examples/{example}.rs"));
    let (_, code) = source.split_once("\n\n").unwrap();
    code.replace("/// Public, so that the test of the manual can run it.\npub ", "")
}

#[test]
fn the_pages_show_the_examples() {
    let tutorial = blocks("docs/tutorial.md", "rust");
    assert_eq!(tutorial, ["first", "solver/mod", "jelly", "cloth"].map(shown));
    assert_eq!(blocks("README.md", "rust"), [shown("first")]);
    assert_eq!(blocks("README.md", "toml"), blocks("docs/tutorial.md", "toml"));
}

#[test]
fn the_examples_print_and_save_what_the_tutorial_says() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tutorial");
    fs::create_dir_all(&folder).unwrap();
    env::set_current_dir(folder).unwrap();
    let printed = [
        first::main().map(|()| PRINTED.take()).unwrap(),
        jelly::main().map(|()| PRINTED.take()).unwrap(),
        cloth::main().map(|()| PRINTED.take()).unwrap(),
    ];
    // A floor and five jellies, and a cloth and a box.
    for (file, triangles) in [("jelly.obj", 12 + 5 * 108), ("cloth.obj", 2 * 24 * 24 + 12)] {
        let cells = pliant_io::read(file).unwrap().cells;
        assert!(matches!(cells, Cells::Triangles(all) if all.len() == triangles), "{file}");
        fs::remove_file(file).unwrap();
    }
    assert_eq!(blocks("docs/tutorial.md", "text"), printed);
}
