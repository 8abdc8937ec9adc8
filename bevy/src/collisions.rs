//! Running the queries, and telling when two entities start and stop colliding.

use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use pliant::{
    BodyId, Contact, ContactOptions, DepthMethod, Error, Impact, ImpactOptions, Intersection,
    Picker, Proximity, Scene,
};

use crate::bodies::Bodies;
use crate::exclusions::Exclusions;
use crate::pool::Compute;
use crate::records::{Found, Records};
use crate::shared_scene::SharedScene;
use crate::tracked::Parts;
use crate::{ExcludedColliders, Seams};

/// The queries that run. Two entities collide while any of them finds the pair.
#[derive(Resource, Debug, Clone, PartialEq)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Resource, Default, Debug, Clone, PartialEq)
)]
#[non_exhaustive]
pub struct CollisionSettings {
    /// Vertices inside solids. On by default.
    pub contacts: bool,
    /// How their penetration is measured: consistently by default.
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    pub depth: Option<DepthMethod>,
    /// Triangles that meet triangles or strands. On by default.
    pub intersections: bool,
    /// Pairs within this distance plus their thicknesses. Off by default.
    pub proximities: Option<f64>,
    /// Pairs that come within this separation plus their thicknesses on the way to their
    /// [`EndPositions`](crate::EndPositions) or [`EndPlacement`](crate::EndPlacement). Off by default.
    pub impacts: Option<f64>,
    /// Finds only the [earliest](ImpactOptions::earliest_per_world) impact of each
    /// [world](crate::CollisionWorld), and of the colliders that are in none. Off by default.
    pub earliest_per_world: bool,
    /// The most bytes that the scene may [hold](Scene::memory). No limit by default.
    pub memory_cap: Option<usize>,
    /// Keeps the colliders whose [group](crate::Collider::group) has a bit of this mask ready for
    /// [`Collisions::picker`], from the next update on. Off by default.
    pub picking: Option<u32>,
}

impl Default for CollisionSettings {
    fn default() -> Self {
        let depth = Some(DepthMethod::Consistent);
        Self {
            contacts: true,
            depth,
            intersections: true,
            proximities: None,
            impacts: None,
            earliest_per_world: false,
            memory_cap: None,
            picking: None,
        }
    }
}

/// Two different entities, the lesser first, have started to collide.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
pub struct CollisionStart(pub Entity, pub Entity);

/// They have stopped: they have parted, or one has been despawned, disabled, or left without a sound
/// collider. Each start gets one end.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
pub struct CollisionEnd(pub Entity, pub Entity);

/// What [`CollisionSystems`](crate::CollisionSystems) last found, and the scene that it was found in.
#[derive(Resource)]
pub struct Collisions {
    scene: SharedScene,
    bodies: Bodies,
    exclusions: Exclusions,
    contacts: Found<Contact>,
    intersections: Found<Intersection>,
    proximities: Found<Proximity>,
    impacts: Found<Impact>,
    error: Option<Error>,
    /// The setting that the scene was last given.
    memory_cap: Option<usize>,
    body_pairs: Vec<[BodyId; 2]>,
    /// The entities that collide, sorted, and those that did before.
    pairs: Vec<[Entity; 2]>,
    earlier: Vec<[Entity; 2]>,
}

impl Default for Collisions {
    fn default() -> Self {
        let (mut scene, bodies, error, body_pairs, pairs, earlier): (Scene, _, _, _, _, _) =
            Default::default();
        scene.set_executor(Compute);
        Self {
            scene: SharedScene::new(scene),
            bodies,
            exclusions: Exclusions::default(),
            contacts: Found::new(|own| [own.body, own.other_body]),
            intersections: Found::new(|own| [own.body_a, own.body_b]),
            proximities: Found::new(|own| [own.body_a, own.body_b]),
            impacts: Found::new(|own| [own.body_a, own.body_b]),
            error,
            memory_cap: None,
            body_pairs,
            pairs,
            earlier,
        }
    }
}

fn ordered(a: Entity, b: Entity) -> [Entity; 2] {
    [a.min(b), a.max(b)]
}

impl Collisions {
    /// Vertices inside solids.
    pub fn contacts(&self) -> Records<'_, Contact> {
        Records { found: &self.contacts, bodies: &self.bodies }
    }

    /// Triangles that meet triangles or strands.
    pub fn intersections(&self) -> Records<'_, Intersection> {
        Records { found: &self.intersections, bodies: &self.bodies }
    }

    /// Primitives that are near each other.
    pub fn proximities(&self) -> Records<'_, Proximity> {
        Records { found: &self.proximities, bodies: &self.bodies }
    }

    /// Primitives that meet during the step.
    pub fn impacts(&self) -> Records<'_, Impact> {
        Records { found: &self.impacts, bodies: &self.bodies }
    }

    /// The pairs of different entities that collide, sorted.
    pub fn pairs(&self) -> &[[Entity; 2]] {
        &self.pairs
    }

    /// Whether these are one of the [`pairs`](Self::pairs), in either order.
    pub fn contains(&self, a: Entity, b: Entity) -> bool {
        self.pairs.binary_search(&ordered(a, b)).is_ok()
    }

    /// Why a query failed, such as at a [cap](pliant::Caps) or for lack of memory. It is logged too. The
    /// other queries go on, and until it works again, a collision ends only with one of its colliders.
    pub fn error(&self) -> Option<Error> {
        self.error
    }

    /// The scene, as for the [`triangles`](Scene::triangles) that records name.
    pub fn scene(&self) -> &Scene {
        self.scene.get()
    }

    /// The scene, to configure, or to ask other queries. Leave its bodies and exclusions to the plugin.
    pub fn scene_mut(&mut self) -> &mut Scene {
        self.scene.get_mut()
    }

    /// Casts rays and finds nearest points among the colliders that [`CollisionSettings::picking`]
    /// chooses, in all worlds, as they were in the latest update. [`entity`](Self::entity) gives the
    /// entity of a hit's body.
    ///
    /// Any number of systems may pick at once. A batch runs on the thread that asks.
    ///
    /// # Errors
    /// Picking is off, or indexing for it has failed with an [`Error`], as for lack of memory.
    pub fn picker(&self) -> Result<Picker<'_>> {
        self.scene.picker()
    }

    /// The body of an entity that has a sound collider.
    pub fn body(&self, entity: Entity) -> Option<BodyId> {
        self.bodies.body(entity)
    }

    /// The entity of a body.
    pub fn entity(&self, body: BodyId) -> Option<Entity> {
        self.bodies.entity(body).filter(|&entity| self.body(entity) == Some(body))
    }

    /// Runs the queries, or if the scene is not `ready`, fails them all.
    fn query(
        &mut self,
        settings: &CollisionSettings,
        ready: Result<(), Error>,
    ) -> Result<(), Error> {
        let (scene, pairs) = (self.scene.get_mut(), &mut self.body_pairs);
        let CollisionSettings { contacts, depth, intersections, proximities, impacts, .. } =
            *settings;
        let deep = ContactOptions::new().depth(depth);
        let apart = |by| {
            ImpactOptions::new().separation(by).earliest_per_world(settings.earliest_per_world)
        };
        let outcomes = [
            self.contacts.renew(ready, || contacts.then(|| scene.contacts_with(deep)), pairs),
            self.intersections.renew(ready, || intersections.then(|| scene.intersections()), pairs),
            self.proximities.renew(
                ready,
                || proximities.map(|within| scene.proximities(within)),
                pairs,
            ),
            self.impacts.renew(ready, || impacts.map(|by| scene.impacts_with(apart(by))), pairs),
        ];
        outcomes.into_iter().collect()
    }

    fn pair_up(&mut self) {
        let Self { bodies, pairs, earlier, .. } = self;
        std::mem::swap(pairs, earlier);
        pairs.clear();
        let found = self.body_pairs.drain(..);
        pairs
            .extend(found.filter_map(|[a, b]| Some(ordered(bodies.entity(a)?, bodies.entity(b)?))));
        if self.error.is_some() {
            pairs.extend(
                earlier.iter().filter(|pair| pair.iter().all(|&own| bodies.body(own).is_some())),
            );
        }
        pairs.sort_unstable();
        pairs.dedup();
    }
}

impl std::fmt::Debug for Collisions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Collisions").field("pairs", &self.pairs).finish_non_exhaustive()
    }
}

/// The pairs of one sorted list that another lacks.
fn only_in<'a>(
    own: &'a [[Entity; 2]],
    other: &'a [[Entity; 2]],
) -> impl Iterator<Item = [Entity; 2]> {
    let mut other = other.iter().peekable();
    own.iter().copied().filter(move |pair| {
        while other.next_if(|&next| next < pair).is_some() {}
        other.peek() != Some(&pair)
    })
}

pub(crate) fn update(
    mut collisions: ResMut<Collisions>,
    settings: Res<CollisionSettings>,
    colliders: Query<Parts>,
    ignored: Query<(Entity, &ExcludedColliders)>,
    seams: Query<(Entity, Ref<Seams>)>,
    (mut starts, mut ends): (MessageWriter<CollisionStart>, MessageWriter<CollisionEnd>),
    mut commands: Commands,
) {
    let all = &mut *collisions;
    let scene = all.scene.get_mut();
    // A cap that was set through `scene_mut` stays until the setting changes.
    if std::mem::replace(&mut all.memory_cap, settings.memory_cap) != settings.memory_cap {
        scene.set_memory_cap(settings.memory_cap);
    }
    all.bodies.follow(scene, &colliders, &mut commands);
    let ready = all.exclusions.follow(scene, &all.bodies, &ignored, &seams);
    let error = all.query(&settings, ready).err();
    if std::mem::replace(&mut all.error, error) != error
        && let Some(error) = error
    {
        log::error!("a collision query failed: {error}");
    }
    all.scene.prepare(settings.picking);
    all.pair_up();
    ends.write_batch(only_in(&all.earlier, &all.pairs).map(|[a, b]| CollisionEnd(a, b)));
    starts.write_batch(only_in(&all.pairs, &all.earlier).map(|[a, b]| CollisionStart(a, b)));
}
