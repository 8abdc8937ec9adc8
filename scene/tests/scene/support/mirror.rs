//! A scene of the library and one of the oracle, edited together.

use pliant::{BodyId, Error, Scene, Scope, Strategy};
use pliant_oracle::{self as oracle, Body, Cells, Pair, Point};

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
        let (scene, label, model, slots) = Default::default();
        let mut mirror = Self { scene, twins, label, model, slots };
        for body in bodies {
            mirror.add(body);
        }
        mirror
    }

    fn edit<T>(&mut self, edit: impl Fn(&mut Scene) -> Result<T, Error>) -> T {
        self.twins.iter_mut().for_each(|(_, scene)| drop(edit(scene).unwrap()));
        edit(&mut self.scene).unwrap()
    }

    pub fn ids(&self) -> Vec<BodyId> {
        self.slots.iter().flatten().copied().collect()
    }

    pub fn body(&self, id: BodyId) -> &Body {
        &self.model.bodies[id.index()]
    }

    pub fn add(&mut self, body: Body) -> BodyId {
        let id = self.edit(|scene| scene.add(describe(&body)));
        if !self.slots.contains(&None) {
            self.slots.push(None);
            self.model.bodies.push(nothing());
        }
        assert_eq!(self.slots[id.index()].replace(id), None, "a new body takes a free number");
        self.store(id, body);
        id
    }

    pub fn replace(&mut self, id: BodyId, body: Body) {
        self.edit(|scene| scene.replace(id, describe(&body)));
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
        self.model.bodies[id.index()] = body;
    }

    pub fn remove(&mut self, id: BodyId) {
        self.edit(|scene| scene.remove(id));
        (self.slots[id.index()], self.model.bodies[id.index()]) = (None, nothing());
        self.forget_exclusions(|a, b| a == number(id) || b == number(id));
    }

    pub fn set_positions(&mut self, id: BodyId, positions: Vec<Point>) {
        self.edit(|scene| scene.set_positions(id, &positions));
        self.store(id, Body { positions, end: None, ..self.body(id).clone() });
    }

    pub fn set_step(&mut self, id: BodyId, positions: Vec<Point>, end: Vec<Point>) {
        self.store(id, Body { positions, end: Some(end), ..self.body(id).clone() });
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
