//! Scenes: their life, their options, and who may use one when.

use std::ffi::c_void;
use std::ops::Deref;
use std::ptr::{NonNull, null_mut};
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError, TryLockResult};

use pliant::hash::{Group, Hierarchical, Uniform};
use pliant::{
    BodyId, Canceller, Caps, PickOptions, Picker, Ray, Scene, Strategy, SurfacePoint, TetPoint,
};

use crate::boundary::handles::Table;
use crate::boundary::{enter, pointers, sized};
use crate::status::{Outcome, choose, fail};
use crate::threads::{Host, Pool};
use crate::*;

/// Bodies that collide.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct pliant_scene {
    /// Opaque.
    pub id: u64,
}

/// How a scene finds overlapping boxes. No result depends on it.
pub type pliant_strategy = i32;
/// Sorted boxes and SIMD: the fastest, on any scene.
pub const PLIANT_STRATEGY_SORTED: pliant_strategy = 0;
/// One grid, hashed into time-stamped buckets.
pub const PLIANT_STRATEGY_UNIFORM: pliant_strategy = 1;
/// A grid for each size of primitive.
pub const PLIANT_STRATEGY_HIERARCHICAL: pliant_strategy = 2;
/// One grid, hashed into few, evenly loaded buckets.
pub const PLIANT_STRATEGY_GROUP: pliant_strategy = 3;

/// How a scene runs its queries.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct pliant_scene_options {
    /// Set by `pliant_scene_options_init`.
    pub size: usize,
    /// The host's thread pool, or null (the default) for Pliant's own.
    pub run: pliant_run,
    /// Passed to `run`. It must last until the scene is destroyed or configured anew.
    pub user: *mut c_void,
    /// A query with more results fails. Default 2^26.
    pub result_cap: usize,
    /// So does one that meets more pairs of overlapping boxes. Default 2^32.
    pub overlap_cap: u64,
    /// For the uniform and group strategies; zero (the default) takes it from the primitives' mean size.
    pub cell_size: f64,
    /// How many workers may run at once, up to 1,024. With `run` it is required. Without, 1 starts no
    /// thread, more start a pool that ends with the scene, and zero (the default) uses a pool of a
    /// thread per core that all scenes share and that lasts as long as the process.
    pub threads: u32,
    /// Default `PLIANT_STRATEGY_SORTED`.
    pub strategy: pliant_strategy,
    /// The most bytes that `pliant_scene_memory` may grow to, or zero (the default) for no limit. A call
    /// that cannot do with them, even once all indexes are freed, fails with `PLIANT_ERROR_OUT_OF_MEMORY`.
    pub memory_cap: u64,
}
sized::options!(pliant_scene_options.strategy);

const MOST_THREADS: u32 = 1024;

impl Default for pliant_scene_options {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            run: None,
            user: null_mut(),
            result_cap: Caps::default().results,
            overlap_cap: Caps::default().overlaps,
            cell_size: 0.0,
            threads: 0,
            strategy: PLIANT_STRATEGY_SORTED,
            memory_cap: 0,
        }
    }
}

impl pliant_scene_options {
    fn apply(self, scene: &mut Scene) -> Outcome {
        let (mut uniform, mut group) = (Uniform::new(), Group::new());
        if self.cell_size != 0.0 {
            uniform = uniform.with_cell_size(self.cell_size)?;
            group = group.with_cell_size(self.cell_size)?;
        }
        let all = [
            Strategy::Sorted,
            Strategy::Uniform(uniform),
            Strategy::Hierarchical(Hierarchical::new()),
            Strategy::Group(group),
        ];
        let strategy = choose("strategy", self.strategy, &all)?;
        let (least, threads) = (u32::from(self.run.is_some()), self.threads as usize);
        if !(least..=MOST_THREADS).contains(&self.threads) {
            let message =
                format_args!("`threads` is {threads}, and not from {least} to {MOST_THREADS}");
            return Err(fail(PLIANT_ERROR_ARGUMENT, message));
        }
        scene.set_executor(match self.run {
            Some(run) => Pool(Arc::new(Host { run, user: self.user, threads })),
            None => Pool::own(threads)?,
        });
        scene.set_strategy(strategy);
        let caps = Caps::default().with_results(self.result_cap);
        scene.set_caps(caps.with_overlaps(self.overlap_cap));
        scene.set_memory_cap(usize::try_from(self.memory_cap).ok().filter(|&bytes| bytes > 0));
        Ok(())
    }
}

/// Memory in which arguments and answers are converted. It is kept, so that frames do not allocate.
#[derive(Default)]
pub(crate) struct Buffers {
    pub points: [Vec<[f64; 3]>; 2],
    pub ids: Vec<BodyId>,
    pub inside: Vec<bool>,
    pub rays: Vec<Ray>,
    pub surface_points: Vec<Option<SurfacePoint>>,
    pub tet_points: Vec<Option<TetPoint>>,
}

/// A scene, and the picker that borrows it between calls.
struct State {
    picker: Option<Picker<'static>>,
    /// From a `Box`, which would claim the scene anew whenever it moved.
    scene: NonNull<Scene>,
    buffers: Buffers,
    /// For a call that found the scene just before it was destroyed.
    destroyed: bool,
}

// SAFETY: It owns the scene, and both that and the picker may be sent.
unsafe impl Send for State where (Scene, Picker<'static>): Send {}
// SAFETY: A shared state gives shared access to the scene and the picker alone.
unsafe impl Sync for State where (Scene, Picker<'static>): Sync {}

impl State {
    /// The scene, once the picker is gone.
    fn open(&mut self) -> (&mut Scene, &mut Buffers) {
        self.picker = None;
        // SAFETY: The state owns it, and nothing else borrows it now.
        (unsafe { self.scene.as_mut() }, &mut self.buffers)
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.picker = None;
        // SAFETY: It came from a box, and nothing borrows it now.
        drop(unsafe { Box::from_raw(self.scene.as_ptr()) });
    }
}

struct Entry {
    state: RwLock<State>,
    canceller: Canceller,
    /// One for each pick that has run at the same time as others.
    spare: Mutex<Vec<Buffers>>,
}

static SCENES: Table<Arc<Entry>> = Table::new("scene");

/// The state behind a lock that was tried.
fn locked<G: Deref<Target = State>>(attempt: TryLockResult<G>) -> Outcome<G> {
    match attempt {
        Ok(state) if state.destroyed => Err(fail(PLIANT_ERROR_STALE, "the scene was destroyed")),
        Ok(state) => Ok(state),
        Err(TryLockError::WouldBlock) => {
            Err(fail(PLIANT_ERROR_BUSY, "another call is using the scene"))
        }
        Err(_) => Err(fail(PLIANT_ERROR_INTERNAL, "an earlier bug broke the scene")),
    }
}

impl pliant_scene {
    /// Gives `work` the scene to itself.
    pub(crate) fn with<T>(
        self,
        work: impl FnOnce(&mut Scene, &mut Buffers) -> Outcome<T>,
    ) -> Outcome<T> {
        let entry = SCENES.get(self.id)?;
        let mut state = locked(entry.state.try_write())?;
        let (scene, buffers) = state.open();
        work(scene, buffers)
    }

    /// Lets `work` read the scene, which does not end picking.
    pub(crate) fn read<T>(self, work: impl FnOnce(&Scene) -> Outcome<T>) -> Outcome<T> {
        let entry = SCENES.get(self.id)?;
        let state = locked(entry.state.try_read())?;
        // SAFETY: The state owns it, and without a picker nothing borrows it but other readers.
        work(state.picker.as_ref().map_or_else(|| unsafe { state.scene.as_ref() }, Picker::scene))
    }

    /// Calls `picking` while there is a picker, which then lasts, and `otherwise` if there is none.
    pub(crate) fn either<T>(
        self,
        picking: impl FnOnce(&Picker<'_>) -> Outcome<T>,
        otherwise: impl FnOnce(&mut Scene) -> Outcome<T>,
    ) -> Outcome<T> {
        let entry = SCENES.get(self.id)?;
        let found = locked(entry.state.try_read())?.picker.as_ref().map(picking);
        found.unwrap_or_else(|| self.with(|scene, _| otherwise(scene)))
    }

    /// Makes a picker, which lasts until the scene is next changed or queried.
    pub(crate) fn start_picking(
        self,
        options: impl FnOnce(&mut Buffers) -> Outcome<PickOptions<'_>>,
    ) -> Outcome {
        let entry = SCENES.get(self.id)?;
        let mut state = locked(entry.state.try_write())?;
        state.picker = None;
        // SAFETY: The scene does not move, and every other use of it first drops the picker.
        let scene: &'static mut Scene = unsafe { state.scene.as_mut() };
        state.picker = Some(scene.picker_with(options(&mut state.buffers)?)?);
        Ok(())
    }

    /// Gives `work` the picker, which other threads may be using too.
    pub(crate) fn pick(self, work: impl FnOnce(&Picker<'_>, &mut Buffers) -> Outcome) -> Outcome {
        let entry = SCENES.get(self.id)?;
        let state = locked(entry.state.try_read())?;
        let picker = state.picker.as_ref().ok_or_else(|| {
            fail(
                PLIANT_ERROR_STALE,
                "call `pliant_scene_start_picking` after the scene's other calls",
            )
        })?;
        let spare = || entry.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let mut buffers = spare().pop().unwrap_or_default();
        let outcome = work(picker, &mut buffers);
        // Without room to keep them, the next pick makes its own.
        let mut spare = spare();
        if spare.try_reserve(1).is_ok() {
            spare.push(buffers);
        }
        outcome
    }
}

/// Fills `options`, which has `size` bytes, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_options_init(
    options: *mut pliant_scene_options,
    size: usize,
) -> pliant_status {
    // SAFETY: The terms.
    unsafe { sized::init(options, size) }
}

/// Makes an empty scene, which lasts until `pliant_scene_destroy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_create(
    options: *const pliant_scene_options,
    scene: *mut pliant_scene,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let (out, options) =
            unsafe { (pointers::output("scene", scene)?, sized::read("options", options)?) };
        let mut scene = Box::new(Scene::new());
        options.apply(&mut scene)?;
        let canceller = scene.canceller();
        let state = State {
            picker: None,
            scene: Box::leak(scene).into(),
            buffers: Buffers::default(),
            destroyed: false,
        };
        let entry = Entry { state: state.into(), canceller, spare: Mutex::default() };
        out.id = SCENES.insert(Arc::new(entry))?;
        Ok(())
    })
}

/// Replaces all of a scene's options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_configure(
    scene: pliant_scene,
    options: *const pliant_scene_options,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let options = unsafe { sized::read("options", options) }?;
        scene.with(|scene, _| options.apply(scene))
    })
}

/// Writes the bytes that a scene holds: its bodies, its indexes, its room for queries, and its results that
/// are not destroyed. Threads, a GPU, a few kilobytes, and the copies in which one call's arguments and
/// picks are converted are not counted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_memory(
    scene: pliant_scene,
    bytes: *mut usize,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let out = unsafe { pointers::output("bytes", bytes) }?;
        *out = scene.read(|scene| Ok(scene.memory()))?;
        Ok(())
    })
}

/// Frees a scene and its bodies. Its results stay until they are destroyed. Null does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_scene_destroy(scene: pliant_scene) -> pliant_status {
    enter(|| {
        if scene.id == 0 {
            return Ok(());
        }
        let entry = SCENES.get(scene.id)?;
        entry.state.clear_poison();
        let mut state = locked(entry.state.try_write())?;
        state.destroyed = true;
        SCENES.remove(scene.id).map(drop)
    })
}

/// Ends one query with `PLIANT_ERROR_CANCELLED`: the one that is running, or else the next.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_scene_cancel(scene: pliant_scene) -> pliant_status {
    enter(|| SCENES.get(scene.id).map(|entry| entry.canceller.cancel()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_that_found_a_scene_before_it_was_destroyed_does_not_run() {
        let mut scene = pliant_scene::default();
        // SAFETY: Null options are allowed.
        assert_eq!(unsafe { pliant_scene_create(std::ptr::null(), &mut scene) }, PLIANT_OK);
        let entry = SCENES.get(scene.id).unwrap();
        assert_eq!(pliant_scene_destroy(scene), PLIANT_OK);
        assert_eq!(locked(entry.state.try_write()).err().unwrap().0, PLIANT_ERROR_STALE);
    }

    #[test]
    fn a_scene_that_a_panic_broke_can_only_be_destroyed() {
        let mut scene = pliant_scene::default();
        // SAFETY: Null options are allowed.
        assert_eq!(unsafe { pliant_scene_create(std::ptr::null(), &mut scene) }, PLIANT_OK);
        assert_eq!(enter(|| scene.with(|_, _| panic!("halfway"))), PLIANT_ERROR_INTERNAL);
        assert_eq!(enter(|| scene.with(|_, _| Ok(()))), PLIANT_ERROR_INTERNAL);
        assert_eq!(pliant_scene_destroy(scene), PLIANT_OK);
    }
}
