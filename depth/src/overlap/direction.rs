//! Choosing how a region comes apart.

use glam::DVec3;
use pliant_core::Error;
use pliant_narrow::pick::unit;

use super::Overlap;
use super::boundary::noise;
use super::touch::Touch;
use super::witness::{BARE, INSIDE, Witness};

/// Crossed faces whose normals have this cosine with their mean, about 10°, are one flat entry.
const FLAT: f64 = 0.985;
/// Directions with this cosine, about 25°, lead to the same one, so that only the first is tried.
const ALIKE: f64 = 0.9;
const MAX_CANDIDATES: usize = 32;
/// Of those, the ones along which the region is thinnest are tried.
const MAX_TRIED: usize = 12;
/// How often a direction is replaced by the normal at its last touch.
const REFINEMENTS: usize = 3;
/// The vertices whose nearest faces tell how deep a region is.
const SAMPLES: usize = 5;
/// A region that is this many times as thick, whichever way it is seen, is wrapped around a body.
const WRAPPED: f64 = 3.0;
/// How many times its typical depth a wrapped region is searched for a way back.
pub(super) const REACH: f64 = 8.0;

/// How a region comes apart.
#[derive(Clone, Copy)]
pub(super) enum Plan {
    /// Side 0 moves along a direction, until its last touch.
    Along(DVec3, Touch),
    /// Each vertex goes to the nearest face. With their typical depth, and per side the mean outward
    /// normal of the crossed faces, if those agree.
    Nearest(f64, [Option<DVec3>; 2]),
}

/// A connected part of an overlap.
pub(super) struct Region<'a> {
    pub overlap: &'a Overlap<'a>,
    /// The vertices inside, and then those that come of crossings.
    pub witnesses: &'a [Witness],
    inside: usize,
    /// How many have a point.
    placed: usize,
}

/// Directions for side 0.
struct Candidates {
    all: [DVec3; MAX_CANDIDATES + 1],
    count: usize,
}

impl Candidates {
    fn add(&mut self, direction: DVec3, alike: f64, room: usize) {
        if self.count < room
            && self.all[..self.count].iter().all(|known| known.dot(direction) < alike)
        {
            self.all[self.count] = direction;
            self.count += 1;
        }
    }
}

/// The way that side 0 has to move, for an outward normal of `side`.
pub(super) fn for_first(side: usize, normal: DVec3) -> DVec3 {
    if side == 0 { -normal } else { normal }
}

impl<'a> Region<'a> {
    pub(super) fn new(overlap: &'a Overlap<'a>, witnesses: &'a [Witness]) -> Self {
        let inside = witnesses.partition_point(|own| own.kind == INSIDE);
        Self {
            overlap,
            witnesses,
            inside,
            placed: witnesses.partition_point(|own| own.kind != BARE),
        }
    }

    /// `None` if it has neither a direction nor a vertex inside.
    pub(super) fn plan(&self) -> Result<Option<Plan>, Error> {
        let (overlap, is_enclosed) = (self.overlap, self.inside == self.witnesses.len());
        let is_particle = overlap.sides[self.witnesses[0].side()].star.arity() == 1;
        if is_enclosed && (overlap.is_own || is_particle) {
            return Ok(Some(Plan::Nearest(self.diameter(), [None; 2])));
        }
        let mut candidates = Candidates { all: [DVec3::ZERO; _], count: 0 };
        let entries = [0, 1].map(|side| self.entry(side));
        let means = entries.map(|entry| entry.map(|(mean, _)| mean));
        let flat = (0..2)
            .filter_map(|side| entries[side].map(|(mean, least)| (for_first(side, mean), least)));
        let flat = flat.filter(|flat| flat.1 > FLAT).reduce(|a, b| if b.1 > a.1 { b } else { a });
        match flat {
            Some((direction, _)) => candidates.add(direction, ALIKE, 1),
            None => self.list(&mut candidates)?,
        }
        let mut ranked = candidates.all.map(|direction| (0.0, direction));
        let ranked = &mut ranked[..candidates.count];
        ranked.iter_mut().for_each(|own| own.0 = self.width(own.1));
        ranked.sort_unstable_by_key(|own| (own.0.to_bits(), own.1.to_array().map(f64::to_bits)));

        let thinnest = ranked.first().map_or(0.0, |own| own.0);
        let may_wrap = self.inside > 0 && (flat.is_none() || 4.0 * thinnest > self.diameter());
        if may_wrap && !self.is_convex()? {
            // A solid came in by the faces that it crosses, however its surface turns within.
            let of_solids =
                [0, 1].map(|side| means[side].filter(|_| overlap.sides[1 - side].is_closed()));
            let (depth, turns) = self.sample(means, of_solids)?;
            if (turns || flat.is_none()) && thinnest > WRAPPED * depth {
                return Ok(Some(Plan::Nearest(depth, if turns { of_solids } else { means })));
            }
        }
        // A plane that is entered is left the same way, even if another way is shorter.
        let refinements =
            if flat.is_some_and(|flat| flat.1 > 1.0 - 1e-12) { 0 } else { REFINEMENTS };
        let (mut best, mut least) = (None, f64::INFINITY);
        let across =
            self.across_strand().filter(|_| flat.is_none()).map(|way| (self.width(way), way));
        for (width, direction) in ranked.iter().copied().take(MAX_TRIED).chain(across) {
            if width >= least {
                continue;
            }
            if let Some((direction, touch)) = self.descend(direction, refinements, 1.5 * least)? {
                let cost = touch.depth.max(self.width(direction));
                if cost < least * (1.0 - 1e-9) {
                    (best, least) = (Some(Plan::Along(direction, touch)), cost);
                }
            }
        }
        Ok(best.or((self.inside > 0).then(|| Plan::Nearest(self.diameter(), means))))
    }

    fn points(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.witnesses[..self.placed].iter().map(Witness::point)
    }

    /// How far the witnesses are spread along a direction.
    fn width(&self, direction: DVec3) -> f64 {
        let origin = self.witnesses[0].point();
        let heights = self.points().map(|point| direction.dot(point - origin));
        let [low, high] = heights.fold([0.0; 2], |[low, high], x| {
            [if x < low { x } else { low }, if x > high { x } else { high }]
        });
        high - low
    }

    pub(super) fn diameter(&self) -> f64 {
        DVec3::AXES.map(|axis| self.width(axis)).into_iter().fold(0.0, f64::max)
    }

    pub(super) fn centroid(&self) -> DVec3 {
        let origin = self.witnesses[0].point();
        origin
            + self.points().map(|point| point - origin).sum::<DVec3>() / self.placed.max(1) as f64
    }

    /// The normals of a side's crossed faces.
    fn normals(&self, side: usize) -> impl Iterator<Item = DVec3> + Clone {
        let (boundary, mut latest) = (&self.overlap.sides[side], None);
        let faces = self.witnesses[self.inside..].iter().map(move |own| own.element(side));
        faces
            .filter(move |&face| latest.replace(face) != Some(face))
            .filter_map(|face| boundary.normal(face))
    }

    /// Their mean, if the side has an inside and they agree, and the least cosine that one has with it.
    fn entry(&self, side: usize) -> Option<(DVec3, f64)> {
        let normals = self.overlap.sides[side].is_closed().then(|| self.normals(side))?;
        let (sum, count) =
            normals.clone().fold((DVec3::ZERO, 0.0), |(sum, count), own| (sum + own, count + 1.0));
        let mean = unit(sum).filter(|_| sum.length() > 0.5 * count)?;
        let is_flat = sum.length() > FLAT * count;
        Some((
            mean,
            if is_flat { normals.fold(1.0, |least, own| own.dot(mean).min(least)) } else { 0.0 },
        ))
    }

    /// The normals of the crossed faces and their mean, or else those of the nearest faces.
    fn list(&self, candidates: &mut Candidates) -> Result<(), Error> {
        let mut sum = DVec3::ZERO;
        for (side, boundary) in self.overlap.sides.iter().enumerate() {
            let room = candidates.count + MAX_CANDIDATES / 2;
            for normal in self.normals(side).map(|normal| for_first(side, normal)) {
                candidates.add(normal, ALIKE, room);
                match boundary.is_closed() {
                    true => sum += normal,
                    false => candidates.add(-normal, ALIKE, room),
                }
            }
        }
        unit(sum)
            .into_iter()
            .for_each(|mean| candidates.add(mean, 1.0 - 1e-12, MAX_CANDIDATES + 1));
        for witness in self.samples().filter(|_| self.inside == self.witnesses.len()) {
            if let Some((normal, _)) = self.overlap.nearest(witness, None, 0.0)? {
                candidates.add(normal, ALIKE, MAX_CANDIDATES);
            }
        }
        Ok(())
    }

    /// Directions all around a crossed segment. A straight strand leaves along none of the faces' normals
    /// that it passes through, and has none of its own.
    fn across_strand(&self) -> impl Iterator<Item = DVec3> {
        const S: f64 = core::f64::consts::FRAC_1_SQRT_2;
        let along = (0..2).find_map(|side| {
            let strand = Some(&self.overlap.sides[side]).filter(|own| own.star.arity() == 2)?;
            let [p, q, _] =
                strand.points(strand.star.corners(self.witnesses.get(self.inside)?.element(side)));
            unit(q - p)
        });
        let planes = along.into_iter().map(|along| along.any_orthonormal_pair());
        planes.flat_map(|(u, v)| [u, v, S * (u + v), S * (u - v)]).flat_map(|way| [way, -way])
    }

    fn samples(&self) -> impl Iterator<Item = &Witness> {
        let count = self.inside.min(SAMPLES);
        // Even steps would fall in one column of a grid.
        let places =
            [0.0901, 0.2961, 0.5279, 0.7082, 0.9243_f64].into_iter().take(count).enumerate();
        places.map(move |(at, share)| {
            &self.witnesses[at + ((self.inside - count) as f64 * share) as usize]
        })
    }

    /// The median depth of some vertices, and whether any would leave sideways to an entry.
    fn sample(
        &self,
        entries: [Option<DVec3>; 2],
        of_solids: [Option<DVec3>; 2],
    ) -> Result<(f64, bool), Error> {
        let (mut depths, mut count, mut turns, reach) = ([0.0; SAMPLES], 0, false, self.diameter());
        for witness in self.samples() {
            let Some((normal, touch)) =
                self.overlap.nearest(witness, of_solids[1 - witness.side()], reach)?
            else {
                continue;
            };
            (depths[count], count) = (touch.depth, count + 1);
            turns |= entries.iter().flatten().any(|entry| entry.dot(normal).abs() < 0.7);
        }
        depths[..count].sort_unstable_by(f64::total_cmp);
        Ok((depths[count / 2], turns))
    }

    /// Whether the middle of the witnesses is of both sides, as it is when those are convex.
    fn is_convex(&self) -> Result<bool, Error> {
        let centroid = self.centroid();
        for (side, boundary) in self.overlap.sides.iter().enumerate() {
            let holds = if boundary.is_closed() && !self.overlap.is_own {
                boundary.exit(centroid, DVec3::new(2.0, 3.0, 6.0) / 7.0)?.is_some()
            } else {
                self.any_element(side, &self.witnesses[0]).is_some_and(|element| {
                    let [a, b, _] = boundary.points(boundary.star.corners(element));
                    let off = match boundary.normal(element) {
                        Some(normal) => normal.dot(centroid - a).abs(),
                        None => {
                            unit(b - a).unwrap_or_default().cross(centroid - a).abs().max_element()
                        }
                    };
                    off <= 1024.0 * noise(centroid, self.diameter())
                })
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// An element of `side` at a witness.
    fn any_element(&self, side: usize, witness: &Witness) -> Option<u32> {
        if witness.kind != INSIDE {
            return Some(witness.element(side));
        }
        self.overlap.sides[side]
            .star
            .around(&witness.ends[..1])
            .next()
            .filter(|_| side == witness.side())
    }

    /// Slides along `direction`, and again along the normal at the last touch while that is shorter.
    fn descend(
        &self,
        mut direction: DVec3,
        refinements: usize,
        limit: f64,
    ) -> Result<Option<(DVec3, Touch)>, Error> {
        let Some(mut touch) = self.slide(direction, limit)?.filter(|touch| touch.depth <= limit)
        else {
            return Ok(None);
        };
        for _ in 0..refinements {
            let normal = self.overlap.plane_of(&touch, direction);
            let Some(normal) = normal.filter(|normal| normal.distance(direction) > 1e-7) else {
                break;
            };
            let Some(next) =
                self.slide(normal, touch.depth)?.filter(|next| next.depth < touch.depth)
            else {
                break;
            };
            (direction, touch) = (normal, next);
        }
        Ok(Some((direction, touch)))
    }

    /// The last touch along `direction`, from the first place of the overlap at which one can start.
    fn slide(&self, direction: DVec3, limit: f64) -> Result<Option<Touch>, Error> {
        let Overlap { sides: [own, other], is_own } = self.overlap;
        if own.is_closed() && other.is_closed() && !is_own && self.placed > 0 {
            let centroid = self.centroid();
            if let Some((a, _)) = own.exit(centroid, -direction)?
                && let Some((b, _)) = other.exit(centroid, direction)?
                && let found @ Some(_) = self.overlap.slide([a, b], direction, limit)
            {
                return Ok(found);
            }
        }
        let (placed, origin) = (&self.witnesses[..self.placed], self.witnesses[0].point());
        let deepest = [0, 1].map(|side| {
            let height = |own: &&Witness| for_first(1 - side, direction).dot(own.point() - origin);
            placed
                .iter()
                .filter(|own| own.side() == side)
                .min_by(|a, b| height(a).total_cmp(&height(b)))
        });
        for witness in
            deepest.into_iter().flatten().chain(placed.iter().step_by(self.placed / 8 + 1))
        {
            let mut elements = [None; 2];
            for (side, element) in elements.iter_mut().enumerate() {
                *element = match self.overlap.sides[side].is_closed() {
                    true => self
                        .overlap
                        .exit(witness, side, for_first(side, direction))?
                        .map(|exit| exit.0),
                    false => self.any_element(side, witness),
                };
            }
            if let [Some(a), Some(b)] = elements
                && let found @ Some(_) = self.overlap.slide([a, b], direction, limit)
            {
                return Ok(found);
            }
        }
        Ok(None)
    }
}
