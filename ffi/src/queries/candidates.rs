//! Pairs of overlapping boxes, for solvers with a narrow phase of their own.

use pliant::{Candidate, CandidateKind, CandidateOptions};

use crate::boundary::{enter, pointers, sized};
use crate::results::{Found, Window, query};
use crate::scene::Buffers;
use crate::status::{Outcome, choose};
use crate::*;

/// The kinds of primitive in a pair. Faces are `pliant_scene_triangles`, and edges `pliant_scene_edges`.
pub type pliant_pair_kind = i32;
/// Any vertex but a solid's interior ones, then a triangle.
pub const PLIANT_PAIR_VERTEX_FACE: pliant_pair_kind = 0;
/// Two edges.
pub const PLIANT_PAIR_EDGE_EDGE: pliant_pair_kind = 1;
/// A particle, then a strand's segment. In penetrations and reduced proximities, any vertex and any edge.
pub const PLIANT_PAIR_VERTEX_EDGE: pliant_pair_kind = 2;
/// Two particles. In penetrations and reduced proximities, any two vertices.
pub const PLIANT_PAIR_VERTEX_VERTEX: pliant_pair_kind = 3;
/// Any vertex, then a tet. For candidates only.
pub const PLIANT_PAIR_VERTEX_TET: pliant_pair_kind = 4;
/// Two triangles. For candidates only.
pub const PLIANT_PAIR_FACE_FACE: pliant_pair_kind = 5;

/// Options of `pliant_scene_candidates`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct pliant_candidate_options {
    /// Set by `pliant_candidate_options_init`.
    pub size: usize,
    /// Default all bodies.
    pub scope: pliant_scope,
    /// Grows every box by this on all sides, beyond its thickness. Default 0.
    pub margin: f64,
    /// Takes boxes over the whole step. Default false.
    pub swept: pliant_bool,
    /// Also leaves out the pairs whose 26-DOPs are apart, which takes longer. A query that is given
    /// such candidates as `kept` searches afresh. Default false.
    pub cull_by_dops: pliant_bool,
}
sized::options!(pliant_candidate_options.cull_by_dops);

impl pliant_candidate_options {
    /// # Safety
    /// The terms.
    unsafe fn read<'a>(&self, buffers: &'a mut Buffers) -> Outcome<CandidateOptions<'a>> {
        // SAFETY: The terms.
        let options = CandidateOptions::new().scope(unsafe { self.scope.read(&mut buffers.ids) }?);
        Ok(options.margin(self.margin).swept(self.swept != 0).cull_by_dops(self.cull_by_dops != 0))
    }
}

/// Two primitives whose boxes overlap. Of two of one kind, the lower comes first.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct pliant_candidate {
    /// The first primitive's body.
    pub body_a: pliant_body,
    /// The second primitive's body.
    pub body_b: pliant_body,
    /// The first primitive.
    pub element_a: u32,
    /// The second primitive.
    pub element_b: u32,
}
sized::growing!(pliant_candidate.element_b);

impl From<Candidate> for pliant_candidate {
    #[inline]
    fn from(Candidate { body_a, element_a, body_b, element_b, .. }: Candidate) -> Self {
        Self { body_a: body_a.into(), body_b: body_b.into(), element_a, element_b }
    }
}

/// Fills `options`, which has `size` bytes, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_candidate_options_init(
    options: *mut pliant_candidate_options,
    size: usize,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe { sized::init(options, size) }
}

/// Finds exactly the pairs of a kind whose closed boxes overlap and that share no vertex index, ordered as
/// intersections are. They take a few bytes each, so read millions of them in parts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_candidates(
    scene: pliant_scene,
    kind: pliant_pair_kind,
    options: *const pliant_candidate_options,
    results: *mut pliant_results,
) -> pliant_status {
    use CandidateKind::*;
    // SAFETY: The terms.
    unsafe {
        query(scene, options, results, |scene, buffers, own| {
            let kinds = [VertexFace, EdgeEdge, VertexEdge, VertexVertex, VertexTet, FaceFace];
            let options = own.read(buffers)?;
            Ok(Found::Candidates(scene.candidates_with(choose("kind", kind, &kinds)?, options)?))
        })
    }
}

/// Finds the candidates of the four kinds that proximities and impacts pair, to be given to those as `kept`,
/// and writes four handles to `results`. Each has to be destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_surface_candidates(
    scene: pliant_scene,
    options: *const pliant_candidate_options,
    results: *mut pliant_results,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let (out, own) = unsafe {
            (
                pointers::output::<[pliant_results; 4]>("results", results.cast())?,
                sized::read("options", options)?,
            )
        };
        // SAFETY: The terms.
        let kept = scene
            .with(|scene, buffers| Ok(scene.surface_candidates(unsafe { own.read(buffers) }?)?))?;
        let mut handles = out.iter_mut().zip(kept.iter());
        let outcome = handles.try_for_each(|(out, own)| {
            Found::Candidates(own.clone()).hand_out().map(|handle| *out = handle)
        });
        outcome.inspect_err(|_| {
            std::mem::take(out).into_iter().for_each(|handle| _ = pliant_results_destroy(handle))
        })
    })
}

/// Copies `count` candidates, from the one numbered `first` on, into `records`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_read_candidates(
    results: pliant_results,
    first: usize,
    count: usize,
    records: *mut pliant_candidate,
    record_size: usize,
) -> pliant_status {
    enter(|| match results.found()? {
        // SAFETY: The terms.
        Found::Candidates(all) => unsafe {
            Window(first, count, records, record_size).fill(all.len(), |first| all.iter_from(first))
        },
        other => Err(other.mismatch()),
    })
}
