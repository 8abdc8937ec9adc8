//! A scene that is ready for picking whenever it is borrowed to be read.

use std::sync::{Mutex, OnceLock, PoisonError};

use bevy_ecs::error::Result;
use pliant::{Error, PickOptions, Picker, Scene};

const IN_ONE: &str = "the scene is either changed or settled";

/// Any mutable borrow may outdate the scene's indexes, and a reader cannot mend them while others read.
/// So that borrow moves it to `changed`, and the first reader indexes it and moves it to `settled`.
pub(crate) struct SharedScene {
    changed: Mutex<Option<Box<Scene>>>,
    /// With the outcome of indexing it.
    settled: OnceLock<(Box<Scene>, Result<(), Error>)>,
    /// The groups to pick from.
    mask: Option<u32>,
}

impl SharedScene {
    pub(crate) fn new(scene: Scene) -> Self {
        // The settings are unknown until the first update. Picking before it finds nothing.
        Self { changed: Mutex::new(Some(Box::new(scene))), settled: OnceLock::new(), mask: Some(0) }
    }

    fn options(&self) -> Option<PickOptions<'static>> {
        self.mask.map(|mask| PickOptions::new().mask(mask))
    }

    pub(crate) fn get_mut(&mut self) -> &mut Scene {
        let changed = self.changed.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some((scene, _)) = self.settled.take() {
            *changed = Some(scene);
        }
        changed.as_mut().expect(IN_ONE)
    }

    /// Indexes the groups of `mask` now, on all threads.
    pub(crate) fn prepare(&mut self, mask: Option<u32>) {
        self.get_mut();
        self.mask = mask;
        self.settle(|scene, options| scene.picker_with(options).map(drop));
    }

    fn settle(
        &self,
        index: fn(&mut Scene, PickOptions<'_>) -> Result<(), Error>,
    ) -> &(Box<Scene>, Result<(), Error>) {
        self.settled.get_or_init(|| {
            let mut changed = self.changed.lock().unwrap_or_else(PoisonError::into_inner);
            let scene = changed.as_mut().expect(IN_ONE);
            let outcome = self.options().map_or(Ok(()), |options| index(scene, options));
            (changed.take().expect(IN_ONE), outcome)
        })
    }

    fn read(&self) -> &(Box<Scene>, Result<(), Error>) {
        // Not on Bevy's pool: its threads may be in other systems that wait for this one.
        self.settle(Scene::prepare_picker_serially)
    }

    pub(crate) fn get(&self) -> &Scene {
        &self.read().0
    }

    pub(crate) fn picker(&self) -> Result<Picker<'_>> {
        let options = self.options().ok_or("picking is off: set `CollisionSettings::picking`")?;
        let (scene, outcome) = self.read();
        Ok(outcome.and_then(|()| scene.prepared_picker(options))?)
    }
}
