//! Abaqus's element types, which are a family, a number and letters for the formulation.

use crate::shape::Shape;

/// The families whose number is their count of nodes, by dimension from 1.
const FAMILIES: [&str; 3] = [
    "T2D T3D R2D RB2D RB3D RAX DC1D AC1D DCC1D F2D FAX",
    "S STRI DS M3D R3D SFM3D CPS CPE CPEG CAX CGAX DC2D DCAX DCC2D DCCAX AC2D ACAX COH2D COHAX",
    "C3D DC3D DCC3D AC3D EC3D EMC3D FC3D Q3D QC3D COH3D SC CSS GK3D",
];

/// A kind of element that has a place in space.
#[derive(Clone, Copy)]
pub(super) struct Type {
    pub shape: Shape,
    pub nodes: usize,
}

/// The type of this name in upper case, or `None` for springs, masses, connectors and the like.
pub(super) fn named(name: &str) -> Option<Type> {
    let number = |family: &str| {
        let rest = name.strip_prefix(family)?;
        rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())].parse::<usize>().ok()
    };
    // The digits of a beam give the dimension of space and the interpolation.
    if let Some(digits) = ["B", "PIPE", "ELBOW"].into_iter().find_map(number) {
        return Some(Type { shape: Shape::Line, nodes: if digits % 10 == 2 { 3 } else { 2 } });
    }
    let (dimension, nodes) = (1..).zip(FAMILIES).find_map(|(dimension, families)| {
        Some((dimension, families.split(' ').find_map(number)?))
    })?;
    let (shape, nodes) = match (dimension, nodes) {
        (1, 2 | 3) => (Shape::Line, nodes),
        (2, 3 | 6) => (Shape::Triangle, nodes),
        // Six nodes with five degrees of freedom each.
        (2, 65) => (Shape::Triangle, 6),
        (2, 4 | 8 | 9) => (Shape::Quad, nodes),
        (3, 4 | 10) => (Shape::Tet, nodes),
        (3, 5 | 13 | 14) => (Shape::Pyramid, nodes),
        (3, 6 | 15 | 18) => (Shape::WEDGE, nodes),
        (3, 8 | 20 | 27) => (Shape::HEXAHEDRON, nodes),
        _ => return None,
    };
    Some(Type { shape, nodes })
}
