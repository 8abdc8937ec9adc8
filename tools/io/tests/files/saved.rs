//! Files as people and their editors save them read like clean ones.

use std::fs;

use crate::samples::{self, Sample, rows};
use crate::{load, parse};

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

/// Checks each text sample that `applies` to after `save` has rewritten it.
fn check(form: &str, applies: fn(&str) -> bool, save: fn(&str) -> Vec<u8>) {
    let samples = samples::all().into_iter().filter(|s| s.is_text && applies(&s.name));
    for Sample { name, bytes, mesh, .. } in samples {
        let saved = save(str::from_utf8(&bytes).unwrap());
        assert_eq!(parse(&format!("{form}/{name}"), saved), mesh, "{form}/{name}");
    }
}

#[test]
fn every_sample_reads_under_any_name() {
    for Sample { name, bytes, mesh, .. } in samples::all() {
        let mut names = vec![name.to_uppercase(), format!("{name}.txt"), name.clone()];
        // TetGen's files have no signature.
        if name != "a.node" {
            names.extend(["bare", "wrong.obj", "wrong.stl", "wrong.ele"].map(String::from));
        }
        for other in names {
            assert_eq!(parse(&other, &bytes), mesh, "{name} as {other}");
        }
    }
}

#[test]
fn encodings_do_not_matter() {
    let any = |_: &str| true;
    check("bom", any, |text| format!("\u{feff}{text}").into());
    check("utf-16le", any, |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes));
    check("utf-16be", any, |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes));
    check("utf-16le-bare", any, |text| utf16(text, u16::to_le_bytes));
    check("utf-16be-bare", any, |text| utf16(text, u16::to_be_bytes));
}

#[test]
fn white_space_does_not_matter() {
    let any = |_: &str| true;
    check("crlf", any, |text| text.replace('\n', "\r\n").into());
    check("cr-cr-lf", any, |text| text.replace('\n', "\r\r\n").into());
    check("cr", any, |text| text.replace('\n', "\r").into());
    check("tabs", any, |text| text.replace(' ', "\t").into());
    check("no-break-spaces", any, |text| text.replace(' ', "\u{a0}").into());
    check("wide", any, |text| text.replace(' ', "   ").into());
    check("empty-lines", any, |text| format!("\n{}", text.replace('\n', "\n\n")).into());
    check("no-last-break", any, |text| text.trim_end().into());
    check("dos-end", any, |text| format!("{text}\x1a").into());
    // Indenting would move appended arrays from their offsets.
    check("indented", |name| !name.contains("base64"), |text| text.replace('\n', " \n\t").into());
}

#[test]
fn comments_and_case_do_not_matter() {
    let plain = |name: &str| !name.ends_with(".vtu");
    check("comment-first", plain, |text| [b"# caf\xe9 1 2 3\n", text.as_bytes()].concat());
    check("comment-lines", plain, |text| text.replace('\n', "\n# 1 2 3\n").into());
    check("comment-ends", plain, |text| text.replace('\n', " # 1 2 3\n").into());
    check("upper", plain, |text| text.to_uppercase().into());
    check("lower", plain, |text| text.to_lowercase().into());
    let xml = |name: &str| name == "a.vtu";
    check("xml-comments", xml, |text| text.replace('\n', "\n<!-- 1 2 <Piece> -->").into());
    check("xml-quotes", xml, |text| text.replace('"', "'").into());
    check("xml-latin-1", xml, |text| [b"<!-- caf\xe9 -->", text.as_bytes()].concat());
    check("xml-cdata", xml, |text| text.replace("0 1 2 3", "<![CDATA[0 1]]>&#10;2 3").into());
}

#[test]
fn numbers_may_be_spelled_in_other_ways() {
    let any = |_: &str| true;
    check("signs", any, |text| text.replace("1.5 ", "+15E-1 ").replace(" 0.5 ", " .5 ").into());
    check("fortran", any, |text| text.replace("-2.25", "-0.225D+01").into());
    check("real-indices", any, |text| text.replace("1 2 3", "1.0 2.000e+00 +3").into());
}

#[test]
fn either_tetgen_file_finds_the_other() {
    let expected = parse("a.node", samples::text("a.node"));
    let pairs = [
        ["a.node", "a.ele"],
        ["a.1.node", "a.1.ele"],
        ["A.NODE", "A.ELE"],
        ["a.node", "a.ELE"],
        ["a.node.txt", "a.ele.txt"],
    ];
    for names in pairs {
        let folder = tempfile::tempdir().unwrap();
        let [node, ele] = names.map(|name| folder.path().join(name));
        fs::write(&node, format!("4 3 0 0\n{}", rows("{n} {p}"))).unwrap();
        let alone = pliant_io::read(&node).unwrap_err().to_string();
        assert!(alone.contains(".ele") && alone.ends_with("is missing"), "{alone}");

        fs::write(&ele, utf16("\u{feff}1 4 0\r\n1 1 2 3 4\r\n", u16::to_le_bytes)).unwrap();
        assert_eq!([load(&node), load(&ele)], [expected.clone(), expected.clone()]);

        fs::write(&ele, "1 4 0\n1 0 1 2 3\n").unwrap();
        let error = pliant_io::read(&node).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{}, line 2: node 0", ele.display())), "{error}");
    }
}
