//! A mesh's elements in space: the boxes that a broad phase works on.

use crate::error::check_count;
use crate::internal::Dop;
use crate::{Aabb, Elements, Error, MAX_COORDINATE, Positions};

/// Requires a thickness, margin or distance from 0 to [`MAX_COORDINATE`], and returns it as Pliant
/// reads it: as zero if it is under [`MIN_COORDINATE`](crate::MIN_COORDINATE).
///
/// # Errors
/// [`Error::BadDistance`], naming `vertex`.
pub fn check_radius(radius: f64, vertex: Option<usize>) -> Result<f64, Error> {
    let good = (0.0..=MAX_COORDINATE).contains(&radius);
    if good { Ok(crate::coordinates::flush(radius)) } else { Err(Error::BadDistance { vertex }) }
}

/// The sum of two numbers that are not negative, rounded up.
#[inline]
pub fn add_up(a: f64, b: f64) -> f64 {
    let sum = a + b;
    // Taking the greater one off again is exact.
    if sum - a < b || sum - b < a { sum.next_up() } else { sum }
}

/// Elements at their positions: still or swept through a step, bare or grown by a radius.
///
/// A primitive's *id* is its number among the elements. A point's id is its vertex index instead,
/// so that a list of a mesh's used vertices keeps the mesh's numbering.
#[derive(Debug, Clone, Copy)]
pub struct Primitives<'a> {
    start: &'a [[f64; 3]],
    end: Option<&'a [[f64; 3]]>,
    elements: Elements<&'a [u32]>,
    thickness: Thickness<'a>,
    margin: f64,
    rounded: [&'a [[f32; 4]]; 2],
    by_ends: bool,
}

#[derive(Debug, Clone, Copy)]
enum Thickness<'a> {
    Uniform(f64),
    /// With a bound on them all, which is infinite if none is known.
    PerVertex(&'a [f64], f64),
}

impl<'a> Primitives<'a> {
    /// Still elements with no thickness.
    ///
    /// # Errors
    /// [`Error::WrongCount`] if the elements were checked against another number of vertices.
    #[inline]
    pub fn new(
        positions: Positions<&'a [[f64; 3]]>,
        elements: Elements<&'a [u32]>,
    ) -> Result<Self, Error> {
        let start = positions.points();
        check_count(elements.vertices(), start.len())?;
        let (thickness, rounded) = (Thickness::Uniform(0.0), [&[][..]; 2]);
        Ok(Self { start, end: None, elements, thickness, margin: 0.0, rounded, by_ends: false })
    }

    /// Moves each vertex in a straight line to `end`.
    ///
    /// # Errors
    /// [`Error::WrongCount`].
    #[inline]
    pub fn swept_to(self, end: Positions<&'a [[f64; 3]]>) -> Result<Self, Error> {
        check_count(self.start.len(), end.points().len())?;
        Ok(Self { end: Some(end.points()), ..self })
    }

    /// Gives every vertex this radius.
    ///
    /// # Errors
    /// [`Error::BadDistance`].
    #[inline]
    pub fn with_thickness(self, thickness: f64) -> Result<Self, Error> {
        Ok(Self { thickness: Thickness::Uniform(check_radius(thickness, None)?), ..self })
    }

    /// Gives each vertex its own radius, and each element that of its thickest corner. This takes
    /// constant time: a value that is not from 0 to 1e30 reads as zero.
    ///
    /// # Errors
    /// [`Error::WrongCount`].
    #[inline]
    pub fn with_vertex_thickness(self, thickness: &'a [f64]) -> Result<Self, Error> {
        self.with_bounded_thickness(thickness, f64::INFINITY)
    }

    /// [`with_vertex_thickness`](Self::with_vertex_thickness), where no element is thicker than `most`.
    #[doc(hidden)]
    #[inline]
    pub fn with_bounded_thickness(self, thickness: &'a [f64], most: f64) -> Result<Self, Error> {
        check_count(self.start.len(), thickness.len())?;
        Ok(Self { thickness: Thickness::PerVertex(thickness, most), ..self })
    }

    /// How far every box reaches beyond its thickness.
    #[doc(hidden)]
    #[inline]
    pub fn margin(&self) -> f64 {
        self.margin
    }

    /// Grows every box by `margin` beyond its thickness.
    ///
    /// # Errors
    /// [`Error::BadDistance`].
    #[inline]
    pub fn with_margin(self, margin: f64) -> Result<Self, Error> {
        Ok(Self { margin: check_radius(margin, None)?, ..self })
    }

    /// Lends the exact tests a copy of the positions, to speed them up: those at the start and,
    /// if swept, those at the end, each rounded to nearest and followed by a zero.
    #[doc(hidden)]
    #[inline]
    pub fn with_rounded(self, rounded: [&'a [[f32; 4]]; 2]) -> Self {
        Self { rounded, ..self }
    }

    /// That copy for the start and for the end, if there is one.
    #[doc(hidden)]
    #[inline]
    pub fn rounded(&self) -> Option<[&'a [[f32; 4]]; 2]> {
        let both = [self.rounded[0], self.rounded[usize::from(self.end.is_some())]];
        both.iter().all(|rounded| rounded.len() == self.start.len()).then_some(both)
    }

    /// Lets a [loose](crate::Search::loose) search leave out the pairs that one axis parts, by 0.2% more than
    /// their radii, at both ends of the step. Its index and both its sets have to agree in this.
    #[doc(hidden)]
    #[inline]
    pub fn by_ends(self, by_ends: bool) -> Self {
        Self { by_ends, ..self }
    }

    /// Whether it is searched [by ends](Self::by_ends).
    #[doc(hidden)]
    #[inline]
    pub fn is_by_ends(&self) -> bool {
        // Only scenes ask for it, so firmware is spared the code.
        cfg!(feature = "alloc") && self.by_ends
    }

    /// The same elements, still, at the start and at the end of the step; `None` if they are not swept.
    #[doc(hidden)]
    #[inline]
    pub fn ends(&self) -> Option<[Self; 2]> {
        self.end.map(|end| [self.start, end].map(|start| Self { start, end: None, ..*self }))
    }

    /// The elements.
    #[inline]
    pub fn elements(&self) -> Elements<&'a [u32]> {
        self.elements
    }

    /// The vertices at the start of the step.
    #[inline]
    pub fn start(&self) -> &'a [[f64; 3]] {
        self.start
    }

    /// The vertices at the end of the step.
    #[inline]
    pub fn end(&self) -> &'a [[f64; 3]] {
        self.end.unwrap_or(self.start)
    }

    /// Whether each vertex's box is the vertex itself: no motion, thickness or margin.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.end.is_none()
            && self.margin == 0.0
            && matches!(self.thickness, Thickness::Uniform(0.0))
    }

    /// The [`radius`](Self::radius) of every primitive, unless vertices have their own thickness.
    #[doc(hidden)]
    #[inline]
    pub fn common_radius(&self) -> Option<f64> {
        matches!(self.thickness, Thickness::Uniform(_)).then(|| self.radius(&[]))
    }

    /// No primitive's [`radius`](Self::radius) is greater. It may be infinite.
    #[doc(hidden)]
    #[inline]
    pub fn greatest_radius(&self) -> f64 {
        let (Thickness::Uniform(most) | Thickness::PerVertex(_, most)) = self.thickness;
        add_up(most, self.margin)
    }

    /// Splits off what all radii have in common, for an index to leave out and a search to add.
    ///
    /// Returns the primitives to index, and by how much at least and at most their boxes fall short
    /// of these, apart from the rounding of each bound.
    #[doc(hidden)]
    #[inline]
    pub fn split_radius(&self) -> (Self, [f64; 2]) {
        match self.thickness {
            Thickness::Uniform(_) => {
                let bare = Self { thickness: Thickness::Uniform(0.0), margin: 0.0, ..*self };
                (bare, [self.greatest_radius(); 2])
            }
            Thickness::PerVertex(_, most) if most.is_finite() && self.margin > 0.0 => {
                let rounding = 2.0 * f64::EPSILON * (most + self.margin);
                (Self { margin: 0.0, ..*self }, [self.margin, self.margin + rounding])
            }
            Thickness::PerVertex(..) => (*self, [0.0; 2]),
        }
    }

    /// The thickness of the thickest of `corners` plus the margin, rounded up.
    #[inline]
    pub fn radius(&self, corners: &[u32]) -> f64 {
        let thickness = match self.thickness {
            Thickness::Uniform(all) => all,
            Thickness::PerVertex(each, _) => {
                let radii = corners.iter().filter_map(|&vertex| each.get(vertex as usize));
                radii.filter_map(|&own| check_radius(own, None).ok()).fold(0.0, f64::max)
            }
        };
        add_up(thickness, self.margin)
    }

    /// The vertex indices of the primitive `id`; none if there is no such element.
    #[inline]
    pub fn corners<'b>(&self, id: &'b u32) -> &'b [u32]
    where
        'a: 'b,
    {
        match self.elements.arity() {
            1 => core::slice::from_ref(id),
            arity => {
                let rest = self.elements.indices().get((*id as usize).saturating_mul(arity)..);
                rest.and_then(|rest| rest.get(..arity)).unwrap_or_default()
            }
        }
    }

    /// The box of those of `corners` that exist, over the step, grown by their
    /// [`radius`](Self::radius).
    #[doc(hidden)]
    #[inline]
    pub fn bounds_of(&self, corners: &[u32]) -> Aabb {
        let mut bounds = Aabb::EMPTY;
        for [start, end] in self.paths(corners) {
            bounds = bounds.union(Aabb::point(start).union(Aabb::point(end)));
        }
        bounds.grown(self.radius(corners))
    }

    /// The box of the primitive `id`.
    #[inline]
    pub fn bounds(&self, id: u32) -> Aabb {
        self.bounds_of(self.corners(&id))
    }

    /// The 26-DOP of the primitive `id` over the step, which is tighter than its box.
    #[doc(hidden)]
    #[inline]
    pub fn dop(&self, id: u32) -> Dop {
        let corners = self.corners(&id);
        Dop::around(self.paths(corners).flatten(), self.radius(corners))
    }

    /// The corners at the start and at the end.
    #[inline]
    fn paths(&self, corners: &[u32]) -> impl Iterator<Item = [[f64; 3]; 2]> {
        let (start, end) = (self.start, self.end());
        corners.iter().filter_map(|&v| Some([*start.get(v as usize)?, *end.get(v as usize)?]))
    }
}
