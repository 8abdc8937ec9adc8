//! A scene, and how its calls run: one at a time, without the GIL, and until Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::sync::{Mutex, MutexGuard};
use std::thread::{self, ThreadId};
use std::time::Duration;

use pliant::hash::{Group, Hierarchical, Uniform};
use pliant::{BodyId, Canceller, Caps, ContactOptions, Rayon, Scope, Strategy};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::arrays::Points;
use crate::errors::Fault;

/// A query on fewer vertices and points than this runs on the calling thread, as another would take longer to start.
const WATCHED_FROM: usize = 1000;
/// How often a longer one looks for signals.
const WATCH: Duration = Duration::from_millis(20);

/// Whether pairs need only involve some bodies, and their numbers.
pub type Chosen = Option<(bool, Vec<i64>)>;

#[derive(Default)]
pub struct State {
    pub scene: pliant::Scene,
    /// By its number: each body, and how many vertices it has.
    bodies: Vec<Option<(BodyId, usize)>>,
    vertices: usize,
}

impl State {
    pub fn id(&self, number: i64) -> Result<BodyId, Fault> {
        let known = usize::try_from(number).ok().and_then(|at| *self.bodies.get(at)?);
        known.map(|(id, _)| id).ok_or(Fault::NoBody(number))
    }

    pub fn ids(&self, numbers: &[i64]) -> Result<Vec<BodyId>, Fault> {
        numbers.iter().map(|&number| self.id(number)).collect()
    }

    /// Notes that a body was added, replaced or removed, and returns its number.
    pub fn follow(&mut self, id: BodyId) -> usize {
        self.bodies.resize(self.bodies.len().max(id.index() + 1), None);
        let now = self.scene.vertices(id).ok().map(|[start, _]| (id, start.len()));
        let before = std::mem::replace(&mut self.bodies[id.index()], now);
        self.vertices = self.vertices + now.map_or(0, |own| own.1) - before.map_or(0, |own| own.1);
        id.index()
    }

    pub fn within<T>(
        &mut self,
        chosen: &Chosen,
        query: impl FnOnce(&mut pliant::Scene, Scope<'_>) -> Result<T, pliant::Error>,
    ) -> Result<T, Fault> {
        let Some((is_involving, numbers)) = chosen else {
            return Ok(query(&mut self.scene, Scope::All)?);
        };
        let ids = self.ids(numbers)?;
        Ok(query(
            &mut self.scene,
            if *is_involving { Scope::Involving(&ids) } else { Scope::Among(&ids) },
        )?)
    }
}

#[pyclass(frozen, module = "pliant._native")]
pub struct Scene {
    state: Mutex<State>,
    /// The thread that runs signal handlers while it holds the state.
    watcher: Mutex<Option<ThreadId>>,
    canceller: Canceller,
}

impl Scene {
    fn lock(&self, py: Python<'_>) -> PyResult<MutexGuard<'_, State>> {
        if self.watcher.lock().is_ok_and(|own| own.is_some_and(|id| id == thread::current().id())) {
            return Err(PyRuntimeError::new_err(
                "a signal handler cannot use the scene whose query it interrupts",
            ));
        }
        self.state
            .lock_py_attached(py)
            .map_err(|_| PyRuntimeError::new_err("an earlier bug broke the scene"))
    }

    /// Makes a call that cannot be cancelled.
    pub fn call<T: Send>(
        &self,
        py: Python<'_>,
        arguments: &[&Points<'_>],
        work: impl FnOnce(&mut State) -> Result<T, Fault> + Send,
    ) -> PyResult<T> {
        let state = &mut *self.lock(py)?;
        py.detach(|| work(state)).map_err(|fault| fault.raise(arguments))
    }

    /// Makes a query, which ends if a signal's handler raises an exception.
    pub fn query<T: Send>(
        &self,
        py: Python<'_>,
        arguments: &[&Points<'_>],
        work: impl FnOnce(&mut State) -> Result<T, Fault> + Send,
    ) -> PyResult<T> {
        let state = &mut *self.lock(py)?;
        let points = arguments.first().map_or(0, |own| own.coordinates().count());
        if state.vertices + points < WATCHED_FROM {
            return py.detach(|| work(state)).map_err(|fault| fault.raise(arguments));
        }
        let mut signalled = Ok(());
        let outcome = py.detach(|| {
            thread::scope(|scope| {
                let ((running, ended), state) = (sync_channel::<()>(0), &mut *state);
                let worker = thread::Builder::new().spawn_scoped(scope, move || {
                    let _running = running;
                    work(state)
                })?;
                while signalled.is_ok()
                    && ended.recv_timeout(WATCH) == Err(RecvTimeoutError::Timeout)
                {
                    signalled = self.run_handlers().inspect_err(|_| self.canceller.cancel());
                }
                PyResult::Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })?;
        if signalled.is_err() {
            // If the query had ended by itself, this one takes the cancellation.
            let _ = state.scene.contacts_with(ContactOptions::new().scope(Scope::Among(&[])));
        }
        signalled.and_then(|()| outcome.map_err(|fault| fault.raise(arguments)))
    }

    fn run_handlers(&self) -> PyResult<()> {
        let note = |watcher| self.watcher.lock().into_iter().for_each(|mut own| *own = watcher);
        note(Some(thread::current().id()));
        let outcome = Python::try_attach(|py| py.check_signals());
        note(None);
        outcome.unwrap_or(Ok(()))
    }
}

#[pymethods]
impl Scene {
    #[new]
    fn new(
        threads: usize,
        strategy: &str,
        cell_size: Option<f64>,
        caps: (usize, u64, Option<usize>),
    ) -> PyResult<Self> {
        let (mut state, mut uniform, mut group) = (State::default(), Uniform::new(), Group::new());
        if let Some(size) = cell_size {
            let refuse = |cause| PyValueError::new_err(format!("`cell_size`: {cause}"));
            (uniform, group) = (
                uniform.with_cell_size(size).map_err(refuse)?,
                group.with_cell_size(size).map_err(refuse)?,
            );
        }
        state.scene.set_strategy(match strategy {
            "uniform" => Strategy::Uniform(uniform),
            "hierarchical" => Strategy::Hierarchical(Hierarchical::new()),
            "group" => Strategy::Group(group),
            _ => Strategy::Sorted,
        });
        state.scene.set_executor(Rayon::with_threads(threads)?);
        state.scene.set_caps(Caps::default().with_results(caps.0).with_overlaps(caps.1));
        state.scene.set_memory_cap(caps.2);
        Ok(Self {
            canceller: state.scene.canceller(),
            state: state.into(),
            watcher: Mutex::default(),
        })
    }

    fn cancel(&self) {
        self.canceller.cancel();
    }

    fn memory(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.lock(py)?.scene.memory())
    }
}
