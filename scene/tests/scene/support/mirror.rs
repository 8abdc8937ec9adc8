//! A scene of the library and one of the oracle, edited together.

use pliant::{BodyId, Cause, Error, Scene, Scope, Strategy, Transform};
use pliant_oracle::{self as oracle, Body, Cells, Pair, Point, Rows};

use super::bodies::describe;
use super::{Ask, Record};

pub struct Mirror {
    pub scene: Scene,
    /// The same scene on other strategies, which must give the same bytes.
    twins: Vec<(Strategy, Scene)>,
    /// Names the test's input when a check fails.
    pub label: String,
    /// A removed body stays as one without vertices.
    model: oracle::Scene,
    slots: Vec<Option<BodyId>>,
    /// Per index: how often its body has been replaced or removed.
    pub history: Vec<u32>,
    /// Per body that has transforms.
    placements: Vec<Option<Placement>>,
    /// Runs an edit so that it may run out of memory. If it does, it is made again.
    pub obstruct: Option<Box<Obstacle>>,
}

pub type Obstacle = dyn FnMut(&mut dyn FnMut());

/// A body's vertices in its own frame, and its transforms.
#[derive(Clone)]
struct Placement {
    start: Vec<Point>,
    end: Option<Vec<Point>>,
    rows: [Rows; 2],
}

impl Placement {
    /// The positions at both ends of the step, unless one is out of range.
    fn in_world(&self) -> Option<[Vec<Point>; 2]> {
        let ends = [&self.start, self.end.as_ref().unwrap_or(&self.start)];
        let ends = [0, 1]
            .map(|at| Vec::from_iter(ends[at].iter().map(|&p| oracle::place(&self.rows[at], p))));
        ends.iter().flatten().flatten().all(|x| x.abs() <= 1e30).then_some(ends)
    }
}

fn number(id: BodyId) -> u32 {
    id.index() as u32
}

fn nothing() -> Body {
    Body::new(Vec::new(), Cells::Particles)
}

impl Default for Mirror {
    fn default() -> Self {
        Self::of([])
    }
}

impl Mirror {
    pub fn of(bodies: impl IntoIterator<Item = Body>) -> Self {
        Self::on(&Strategy::ALL[1..], bodies)
    }

    /// A mirror whose checks also cover `strategies`.
    pub fn on(strategies: &[Strategy], bodies: impl IntoIterator<Item = Body>) -> Self {
        let mut twins: Vec<_> = strategies.iter().map(|&own| (own, Scene::new())).collect();
        twins.iter_mut().for_each(|(strategy, scene)| scene.set_strategy(*strategy));
        let (scene, label, model, slots, history, placements, obstruct) = Default::default();
        let mut mirror = Self { scene, twins, label, model, slots, history, placements, obstruct };
        for body in bodies {
            mirror.add(body);
        }
        mirror
    }

    fn edit<T>(&mut self, edit: impl Fn(&mut Scene) -> Result<T, Error>) -> T {
        self.twins.iter_mut().for_each(|(_, scene)| drop(edit(scene).unwrap()));
        let mut outcome = None;
        if let Some(obstruct) = &mut self.obstruct {
            obstruct(&mut || outcome = Some(edit(&mut self.scene)));
            outcome.take_if(|own| {
                own.as_ref().is_err_and(|e| matches!(e.cause(), Cause::OutOfMemory { .. }))
            });
        }
        outcome.unwrap_or_else(|| edit(&mut self.scene)).unwrap()
    }

    /// Makes an edit that gives `bodies` these placements, or requires it to be refused if one is out of range.
    fn edit_placed(
        &mut self,
        bodies: Vec<(BodyId, Placement)>,
        edit: impl Fn(&mut Scene) -> Result<(), Error>,
    ) -> bool {
        let Some(placed) = bodies.iter().map(|own| own.1.in_world()).collect::<Option<Vec<_>>>()
        else {
            assert!(matches!(edit(&mut self.scene).unwrap_err().cause(), Cause::TooFar { .. }));
            return false;
        };
        self.edit(edit);
        for ((id, placement), [start, end]) in bodies.into_iter().zip(placed) {
            let body = &mut self.model.bodies[id.index()];
            (body.positions, body.end) = (start, Some(end));
            self.placements[id.index()] = Some(placement);
        }
        true
    }

    pub fn set_transforms(&mut self, id: BodyId, rows: [Rows; 2]) {
        let Ok([start, end]) = rows
            .map(Transform::from_rows)
            .into_iter()
            .collect::<Result<Vec<_>, _>>()
            .map(|both| [both[0], both[1]])
        else {
            return assert!(rows.iter().flatten().flatten().any(|x| x.abs() > 1e30));
        };
        self.edit_placed(vec![(id, Placement { rows, ..self.placement(id) })], |scene| {
            match start == end {
                true => scene.set_transform(id, start),
                false => scene.set_transform_step(id, start, end),
            }
        });
    }

    fn placement(&self, id: BodyId) -> Placement {
        let (body, rows) = (self.body(id), [Transform::IDENTITY.rows(); 2]);
        let unplaced = || Placement { start: body.positions.clone(), end: body.end.clone(), rows };
        self.placements[id.index()].clone().unwrap_or_else(unplaced)
    }

    pub fn add_instance(&mut self, original: BodyId) -> BodyId {
        let id = self.edit(|scene| scene.add_instance(original));
        self.take_slot(id);
        self.model.bodies[id.index()] = self.body(original).clone();
        self.placements[id.index()] = self.placements[original.index()].clone();
        id
    }

    /// Gives a body the filter, the world and the switches of `like`.
    pub fn configure(&mut self, id: BodyId, like: Body) {
        let Body { group, mask, world, is_static, self_collision, .. } = like;
        self.edit(|scene| scene.set_filter(id, group, mask));
        self.edit(|scene| scene.set_world(id, world));
        self.edit(|scene| scene.set_static(id, is_static));
        self.edit(|scene| scene.set_self_collision(id, self_collision));
        let scene = &self.scene;
        assert_eq!((scene.filter(id), scene.world(id)), (Ok((group, mask)), Ok(world)));
        assert_eq!(
            (scene.is_static(id), scene.self_collision(id)),
            (Ok(is_static), Ok(self_collision))
        );
        self.model.bodies[id.index()] =
            Body { group, mask, world, is_static, self_collision, ..self.body(id).clone() };
    }

    pub fn set_thickness(&mut self, id: BodyId, radius: f64) {
        self.edit(|scene| scene.set_thickness(id, radius));
        assert_eq!(self.scene.thickness(id), Ok(if radius < 1e-90 { 0.0 } else { radius }));
        self.model.bodies[id.index()].thickness.fill(radius);
    }

    /// Moves bodies in one call. Those with transforms are given their vertices in their own frame.
    pub fn set_many(
        &mut self,
        ids: &[BodyId],
        start: Vec<Vec<Point>>,
        end: Option<Vec<Vec<Point>>>,
    ) {
        let (starts, ends) = (start.concat(), end.as_ref().map(|all| all.concat()));
        let given = start.into_iter().enumerate().map(|(at, start)| {
            (
                ids[at],
                Placement {
                    start,
                    end: end.as_ref().map(|all| all[at].clone()),
                    ..self.placement(ids[at])
                },
            )
        });
        let (placed, plain): (Vec<_>, Vec<_>) =
            given.partition(|(id, _)| self.placements[id.index()].is_some());
        let is_done = self.edit_placed(placed, |scene| match (ids, &ends) {
            (&[id], None) => scene.set_positions(id, &starts),
            (&[id], Some(ends)) => scene.set_step(id, &starts, ends),
            (_, None) => scene.set_many_positions(ids, &starts),
            (_, Some(ends)) => scene.set_many_steps(ids, &starts, ends),
        });
        for (id, Placement { start, end, .. }) in plain.into_iter().filter(|_| is_done) {
            let body = &mut self.model.bodies[id.index()];
            (body.positions, body.end) = (start, end);
        }
    }

    pub fn ids(&self) -> Vec<BodyId> {
        self.slots.iter().flatten().copied().collect()
    }

    pub fn body(&self, id: BodyId) -> &Body {
        &self.model.bodies[id.index()]
    }

    pub fn add(&mut self, body: Body) -> BodyId {
        let id = self.edit(|scene| scene.add(describe(&body)));
        self.take_slot(id);
        self.store(id, body);
        id
    }

    fn take_slot(&mut self, id: BodyId) {
        if !self.slots.contains(&None) {
            self.slots.push(None);
            self.placements.push(None);
            self.history.push(0);
            self.model.bodies.push(nothing());
        }
        assert_eq!(self.slots[id.index()].replace(id), None, "a new body takes a free number");
    }

    pub fn replace(&mut self, id: BodyId, body: Body) {
        self.edit(|scene| scene.replace(id, describe(&body)));
        self.history[id.index()] += 1;
        for (a, of_a, b, of_b) in &mut self.model.excluded_vertices {
            for (_, set) in [(a, of_a), (b, of_b)].into_iter().filter(|s| *s.0 == number(id)) {
                set.retain(|&vertex| (vertex as usize) < body.positions.len());
            }
        }
        self.store(id, body);
    }

    fn store(&mut self, id: BodyId, body: Body) {
        if let Some(end) = &body.end {
            self.edit(|scene| scene.set_step(id, &body.positions, end));
        }
        (self.model.bodies[id.index()], self.placements[id.index()]) = (body, None);
    }

    pub fn remove(&mut self, id: BodyId) {
        self.edit(|scene| scene.remove(id));
        self.history[id.index()] += 1;
        (self.slots[id.index()], self.model.bodies[id.index()]) = (None, nothing());
        self.forget_exclusions(|a, b| a == number(id) || b == number(id));
    }

    pub fn set_positions(&mut self, id: BodyId, positions: Vec<Point>) {
        self.set_many(&[id], vec![positions], None);
    }

    pub fn set_step(&mut self, id: BodyId, positions: Vec<Point>, end: Vec<Point>) {
        self.set_many(&[id], vec![positions], Some(vec![end]));
    }

    pub fn exclude(&mut self, a: BodyId, b: BodyId) {
        self.edit(|scene| scene.exclude(a, b));
        self.model.excluded_bodies.push((number(a), number(b)));
    }

    pub fn exclude_vertices(&mut self, a: BodyId, of_a: Vec<u32>, b: BodyId, of_b: Vec<u32>) {
        self.edit(|scene| scene.exclude_vertices(a, &of_a, b, &of_b));
        self.model.excluded_vertices.push((number(a), of_a, number(b), of_b));
    }

    pub fn clear_exclusions(&mut self, a: BodyId, b: BodyId) {
        self.edit(|scene| scene.clear_exclusions(a, b));
        self.forget_exclusions(|i, j| [(i, j), (j, i)].contains(&(number(a), number(b))));
    }

    fn forget_exclusions(&mut self, between: impl Fn(u32, u32) -> bool) {
        self.model.excluded_bodies.retain(|&(a, b)| !between(a, b));
        self.model.excluded_vertices.retain(|&(a, _, b, _)| !between(a, b));
    }

    pub fn model(&self) -> &oracle::Scene {
        &self.model
    }

    /// Whether the oracle's records of two bodies are wanted in `scope`.
    pub fn is_searched(&self, a: u32, b: u32, scope: Scope<'_>) -> bool {
        let among = |ids: &[BodyId], body: u32| ids.iter().any(|&id| number(id) == body);
        // The oracle's exclusions are of two different bodies.
        !(a == b && self.model.excluded_bodies.contains(&(a, a)))
            && match scope {
                Scope::Among(ids) => among(ids, a) && among(ids, b),
                Scope::Involving(ids) => among(ids, a) || among(ids, b),
                _ => true,
            }
    }

    /// The oracle's records for `ask`.
    pub fn expected(&self, ask: Ask, scope: Scope<'_>) -> Vec<Record> {
        let mut records = ask.expected(&self.model);
        records.retain(|&Record { pair: (a, _, b, _), .. }| self.is_searched(a, b, scope));
        records
    }

    /// Requires the library to give the `expected` records in their order, and returns its own.
    pub fn compare(&mut self, ask: Ask, scope: Scope<'_>, expected: &[Record]) -> Vec<Record> {
        let label = format!("{}: {ask:?} of {scope:?}", self.label);
        let found = ask.within(&mut self.scene, scope).unwrap_or_else(|e| panic!("{label}: {e}"));
        for (found, exact) in found.iter().zip(expected) {
            let close = |(x, exact): (&f64, &f64)| (x - exact).abs() <= 1e-10 * exact.abs();
            let same =
                found.pair == exact.pair && found.values.iter().zip(&exact.values).all(close);
            assert!(same, "{label}: {found:?} in place of {exact:?}");
        }
        assert_eq!(found.len(), expected.len(), "{label}");
        let bits =
            |own: &Record| (own.pair, Vec::from_iter(own.values.iter().map(|x| x.to_bits())));
        for (strategy, scene) in &mut self.twins {
            let twin = ask.within(scene, scope).unwrap_or_else(|e| panic!("{label}: {e}"));
            assert!(twin.iter().map(bits).eq(found.iter().map(bits)), "{label}: {strategy:?}");
        }
        found
    }

    /// Requires the library to agree with the oracle, and returns its records.
    pub fn check_within(&mut self, ask: Ask, scope: Scope<'_>) -> Vec<Record> {
        self.compare(ask, scope, &self.expected(ask, scope))
    }

    pub fn check(&mut self, ask: Ask) -> Vec<Record> {
        self.check_within(ask, Scope::All)
    }

    /// As [`check`](Self::check), for the pairs alone.
    pub fn pairs(&mut self, ask: Ask) -> Vec<Pair> {
        self.check(ask).iter().map(|record| record.pair).collect()
    }
}
