//! What is kept of a body from one drawing to the next: the part of it that shows.

use std::cell::OnceCell;
use std::collections::HashSet;

use anyhow::Result;
use glam::DVec3;
use pliant_io::Cells;
use pliant_sim::{Body, Role, boundary, extent};

use super::drawing::{Colour, Drawing, Tet};
use super::skin::{Skin, owners};
use super::surface::{Surface, sides};
use crate::view::{Layer, View};

/// The share of its size at which a tet is drawn.
const SHRUNK: f64 = 0.8;

/// Which of a solid's tets are left out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Opening {
    None,
    Cover,
    FrontHalf,
}

impl Opening {
    pub fn of(body: &Body, view: &View) -> Self {
        match body.part().cover {
            0 if view.shows(Layer::Cutaway) && body.role() == Role::Soft => Self::FrontHalf,
            1.. if !view.shows(Layer::Closed) => Self::Cover,
            _ => Self::None,
        }
    }
}

pub struct Look {
    /// The opening and the number of vertices, which a cut raises.
    pub made_for: (Opening, usize),
    /// The numbers of the tets that show.
    shown: Vec<u32>,
    pub faces: Vec<[u32; 3]>,
    is_section: Vec<bool>,
    surface: OnceCell<Surface>,
    skin: OnceCell<Skin>,
    edges: OnceCell<Vec<[u32; 2]>>,
}

pub fn tets(body: &Body) -> &[[u32; 4]] {
    if let Cells::Tets(tets) = &body.mesh().cells { tets } else { &[] }
}

fn corners(body: &Body, tet: u32) -> [DVec3; 4] {
    tets(body)[tet as usize].map(|vertex| body.mesh().positions[vertex as usize].into())
}

impl Look {
    /// `whole` is the body's surface with nothing left out.
    pub fn new(body: &Body, whole: &[[u32; 3]], opening: Opening) -> Result<Self> {
        let [least, greatest] = extent(body.mesh());
        let shows = |&tet: &u32| match opening {
            Opening::None => true,
            Opening::Cover => tet as usize >= body.part().cover,
            Opening::FrontHalf => {
                corners(body, tet).iter().sum::<DVec3>().z / 4.0 <= least.midpoint(greatest).z
            }
        };
        let shown = Vec::from_iter((0..tets(body).len() as u32).filter(shows));
        let (mut faces, mut is_section) = (whole.to_vec(), vec![false; whole.len()]);
        if shown.len() < tets(body).len() {
            let left = Vec::from_iter(shown.iter().map(|&tet| tets(body)[tet as usize]));
            faces = boundary(&body.mesh().positions, &left)?;
            let key = |&[a, b, c]: &[u32; 3]| [a.min(b).min(c), a.max(b).max(c), a ^ b ^ c];
            let outer: HashSet<_> = whole.iter().map(key).collect();
            is_section = faces.iter().map(|face| !outer.contains(&key(face))).collect();
        }
        let made_for = (opening, body.mesh().positions.len());
        let (surface, skin, edges) = Default::default();
        Ok(Self { made_for, shown, faces, is_section, surface, skin, edges })
    }

    pub fn draw_surface(&self, body: &Body, colours: [Colour; 2], drawing: &mut Drawing) {
        let make = || Surface::new(&body.rest(), &self.faces, |face| self.is_section[face]);
        self.surface.get_or_init(make).draw(&body.mesh().positions, colours, drawing);
    }

    /// A solid's surface after so many rounds of subdivision.
    pub fn skin(&self, body: &Body, rounds: usize) -> &Skin {
        self.skin.get_or_init(|| {
            let shown = self.shown.iter().map(|&tet| (tet, tets(body)[tet as usize]));
            let faces = (&self.faces[..], &owners(&self.faces, shown)[..]);
            Skin::smooth((&body.rest(), tets(body)), faces, rounds, |face| self.is_section[face])
        })
    }

    pub fn draw_tets(&self, body: &Body, colour: Colour, drawing: &mut Drawing) {
        for &tet in &self.shown {
            let corners = corners(body, tet);
            let centre = corners.iter().sum::<DVec3>() / 4.0;
            let corners = corners.map(|corner| drawing.point(centre.lerp(corner, SHRUNK)));
            drawing.tets.push(Tet { corners, colour });
        }
    }

    pub fn draw_edges(&self, body: &Body, colour: Colour, drawing: &mut Drawing) {
        let edges = self.edges.get_or_init(|| {
            sides(&self.faces).chunk_by(|a, b| a.0 == b.0).map(|edge| edge[0].0).collect()
        });
        for edge in edges {
            drawing.rod(edge.map(|end| body.mesh().positions[end as usize]), 0.0, 0.5, colour);
        }
    }
}
