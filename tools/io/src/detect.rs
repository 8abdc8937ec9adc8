//! Tells a file's format.

use crate::cursor::Cursor;
use crate::error::{Parsed, Place};
use crate::formats::{medit, obj, off, stl, tetgen, vtk};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Abaqus,
    Gltf,
    Gmsh,
    Medit,
    Obj,
    Off,
    Ply,
    Stl,
    TetGen,
    Vtk,
    VtkXml,
}

/// Files that are mistaken for readable meshes, by their first bytes.
const UNREADABLE: [(&[u8], &str); 3] = [
    (b"\x1f\x8b", "the file is compressed with gzip; unpack it first"),
    (b"PK\x03\x04", "the file is a zip archive; unpack it first"),
    (b"version https://git-lfs", "the file is a Git LFS pointer; run `git lfs pull`"),
];

pub(crate) fn detect(name: &str, bytes: &[u8]) -> Parsed<Format> {
    if stl::has_binary_length(bytes) {
        return Ok(Format::Stl);
    }
    if let Some((_, cause)) = UNREADABLE.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(Place::File.fault(*cause));
    }
    if bytes.trim_ascii().is_empty() {
        return Err(Place::File.fault("the file is empty"));
    }
    by_content(bytes).or_else(|| by_name(name)).ok_or_else(|| {
        Place::File.fault(
            "neither the content nor the extension is that of a known mesh format: Gmsh (.msh), \
             TetGen (.node and .ele), Medit (.mesh, .meshb), Abaqus (.inp), VTK (.vtk, .vtu, .vtp \
             and others), .gltf, .glb, .obj, .ply, .stl or .off",
        )
    })
}

fn by_content(bytes: &[u8]) -> Option<Format> {
    if vtk::legacy::after_signature(bytes).is_some() {
        return Some(Format::Vtk);
    }
    if medit::byte_order(bytes).is_some() {
        return Some(Format::Medit);
    }
    let word = Cursor::new(bytes).next_word()?.to_ascii_lowercase();
    Some(match &word[..] {
        [b'$', ..] => Format::Gmsh,
        [b'<', ..] => Format::VtkXml,
        [b'*', ..] => Format::Abaqus,
        [b'{', ..] | [b'g', b'l', b't', b'f', ..] => Format::Gltf,
        b"meshversionformatted" | b"dimension" => Format::Medit,
        b"ply" => Format::Ply,
        b"solid" => Format::Stl,
        word if off::keyword_length(word).is_some() => Format::Off,
        word if obj::is_keyword(word) => Format::Obj,
        _ => return None,
    })
}

fn by_name(name: &str) -> Option<Format> {
    if tetgen::split_name(name).is_some() {
        return Some(Format::TetGen);
    }
    Some(match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "msh" => Format::Gmsh,
        "mesh" | "meshb" => Format::Medit,
        "inp" => Format::Abaqus,
        "gltf" | "glb" => Format::Gltf,
        "obj" => Format::Obj,
        "off" => Format::Off,
        "ply" => Format::Ply,
        "stl" => Format::Stl,
        "vtk" => Format::Vtk,
        "vtu" | "vtp" | "vti" | "vtr" | "vts" | "pvtu" | "pvtp" => Format::VtkXml,
        _ => return None,
    })
}
