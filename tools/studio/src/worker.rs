//! The thread that runs the session and draws it, so that a slow step never stalls the window.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::DVec3;
use pliant::BodyId;
use pliant_sim::{Material, Role};

use crate::action::{Action, Spot};
use crate::camera::Sight;
use crate::draw::{Artist, Drawing};
use crate::sample::{Sample, milliseconds};
use crate::session::{Choices, Session};
use crate::stage::{Mode, Source, Stage};
use crate::view::View;
use crate::{files, journal};

/// The steps that the plots show.
pub const HISTORY: usize = 480;
/// How soon it looks again whether the window has taken the last snapshot.
const POLL: Duration = Duration::from_millis(4);
/// The least time between two snapshots while it hurries to a step.
const GLIMPSE: Duration = Duration::from_secs(1);

pub struct Start {
    pub session: Session,
    pub view: View,
    /// The step to hurry to, and to pause at.
    pub steps: Option<u64>,
    pub log: bool,
}

pub enum Request {
    Open(Vec<PathBuf>, Mode),
    Reset,
    /// Repeats the run so far.
    Replay,
    Save,
    /// Plays or pauses.
    Toggle,
    Step,
    Act(Action),
    Press(Sight),
    Drag(Sight),
    Release,
    Show(View),
}

pub struct Selection {
    pub number: usize,
    pub about: String,
    /// That of a soft body.
    pub material: Option<Material>,
}

/// All that the window shows of a session.
pub struct Snapshot {
    pub stage: Arc<Stage>,
    pub drawing: Drawing,
    pub steps: u64,
    pub bodies: usize,
    pub is_playing: bool,
    pub is_replaying: bool,
    /// Whether the button is down, and was pressed on no body.
    pub has_missed: bool,
    pub choices: Choices,
    pub blade: Option<bool>,
    pub selection: Option<Selection>,
    pub history: VecDeque<Sample>,
}

/// A line for the user, or an error.
pub type Message = Result<String>;

/// The window's end of the thread.
pub struct Link {
    pub requests: Sender<Request>,
    /// A snapshot is made only once the one before has been taken.
    pub latest: Arc<Mutex<Option<Snapshot>>>,
    pub messages: Receiver<Message>,
    pub post: Sender<Message>,
}

#[derive(Clone, Copy)]
enum Button {
    Up,
    Missed,
    /// On a spot, which a drag would move in the plane through a point with a normal.
    Down {
        spot: Spot,
        plane: [DVec3; 2],
        is_held: bool,
    },
}

struct Worker {
    session: Session,
    artist: Artist,
    view: View,
    until: Option<u64>,
    log: bool,
    is_playing: bool,
    /// Whether a step has failed, which leaves the world half moved.
    is_broken: bool,
    button: Button,
    selected: Option<BodyId>,
    history: VecDeque<Sample>,
    /// The milliseconds that the last drawing took.
    drawn: f64,
    post: Sender<Message>,
}

/// Starts the thread, which calls `wake` when it has news and ends when the link is dropped.
pub fn spawn(start: Start, wake: impl Fn() + Send + 'static) -> Link {
    let Start { session, view, steps, log } = start;
    let ((requests, inbox), (post, messages)) = (mpsc::channel(), mpsc::channel());
    let latest = Arc::new(Mutex::new(None));
    let mut worker = Worker {
        is_playing: steps.map_or(plays_at_once(&session), |steps| steps > 0),
        session,
        artist: Artist::default(),
        view,
        until: steps,
        log,
        is_broken: false,
        button: Button::Up,
        selected: None,
        history: VecDeque::new(),
        drawn: 0.0,
        post: post.clone(),
    };
    let slot = Arc::clone(&latest);
    thread::spawn(move || worker.run(&inbox, &slot, wake));
    Link { requests, latest, messages, post }
}

/// A user's own meshes wait to be looked at as they are.
fn plays_at_once(session: &Session) -> bool {
    session.is_replaying() || !matches!(session.stage.source, Source::Files(Mode::Placed, _))
}

impl Worker {
    fn run(&mut self, inbox: &Receiver<Request>, slot: &Mutex<Option<Snapshot>>, wake: impl Fn()) {
        let (mut due, mut shown, mut is_stale) = (Instant::now(), Instant::now(), true);
        loop {
            if let Some(verdict) = self.session.verdict.take() {
                self.is_playing = false;
                let _ = self.post.send(Ok(verdict.to_string()));
            }
            let hurries = self.is_playing && self.until.is_some() && shown.elapsed() < GLIMPSE;
            if is_stale && !hurries && slot.lock().is_ok_and(|slot| slot.is_none()) {
                let snapshot = self.snapshot();
                let Ok(mut slot) = slot.lock() else { return };
                *slot = Some(snapshot);
                (shown, is_stale) = (Instant::now(), false);
                wake();
            }
            let wait = match (self.is_playing, is_stale) {
                (true, _) => due.saturating_duration_since(Instant::now()),
                (false, true) => POLL,
                (false, false) => Duration::from_secs(60),
            };
            match inbox.recv_timeout(wait) {
                Ok(first) => {
                    for request in [first].into_iter().chain(inbox.try_iter()) {
                        let outcome = self.serve(request);
                        self.report(outcome);
                    }
                    is_stale = true;
                }
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {}
            }
            if self.is_playing && Instant::now() >= due {
                let seconds = self.until.map_or(self.session.world.settings.time_step, |_| 0.0);
                due = (due + Duration::from_secs_f64(seconds)).max(Instant::now());
                let outcome = self.step();
                self.report(outcome);
                is_stale = true;
            }
        }
    }

    fn report(&self, outcome: Result<()>) {
        let _ = outcome.map_err(|error| self.post.send(Err(error)));
    }

    fn step(&mut self) -> Result<()> {
        let was_playing = std::mem::take(&mut self.is_playing);
        anyhow::ensure!(!self.is_broken, "a step has failed, so the scene must be reset");
        let mut sample = self.session.step().inspect_err(|_| self.is_broken = true)?;
        self.log.then(|| sample.print());
        sample.times[3] = self.drawn;
        if self.history.len() == HISTORY {
            self.history.pop_front();
        }
        self.history.push_back(sample);
        let has_arrived = self.until.take_if(|steps| *steps == self.session.steps).is_some();
        self.is_playing = was_playing && !has_arrived;
        Ok(())
    }

    /// Goes on with another session. Unless that is a replay, it takes the choices over.
    fn begin(&mut self, mut session: Session) -> Result<()> {
        let Choices { strategy, depth, threads } = self.session.choices;
        if !session.is_replaying() && self.session.choices != Choices::default() {
            let actions =
                [Action::Strategy(strategy), Action::DepthMethod(depth), Action::Threads(threads)];
            actions.into_iter().try_for_each(|action| session.act(action))?;
        }
        (self.session, self.artist, self.history) = (session, Artist::default(), VecDeque::new());
        (self.button, self.selected, self.until, self.is_broken) = (Button::Up, None, None, false);
        Ok(())
    }

    fn serve(&mut self, request: Request) -> Result<()> {
        let stage = Arc::clone(&self.session.stage);
        match request {
            Request::Open(inputs, mode) => {
                self.begin(crate::open(&inputs, mode)?)?;
                self.is_playing = plays_at_once(&self.session);
                let _ = self.post.send(Ok(format!("opened {}", self.session.stage.source.title())));
            }
            Request::Reset => self.begin(Session::new(stage)?)?,
            Request::Replay => {
                self.begin(Session::replaying(stage, self.session.journal())?)?;
                self.is_playing = self.session.is_replaying();
            }
            Request::Save => {
                let text = self.session.journal().text(&stage.source)?;
                let _ = self.post.send(files::save(None, journal::EXTENSION, text.as_bytes()));
            }
            Request::Toggle => (self.is_playing, self.until) = (!self.is_playing, None),
            Request::Step => {
                self.is_playing = false;
                self.step()?;
            }
            Request::Act(action) => self.session.act(action)?,
            Request::Press(sight) => self.press(sight)?,
            Request::Drag(sight) => self.drag(sight)?,
            Request::Release => {
                if let Button::Down { is_held: true, .. } =
                    std::mem::replace(&mut self.button, Button::Up)
                {
                    self.session.act(Action::Release)?;
                }
            }
            Request::Show(view) => self.view = view,
        }
        Ok(())
    }

    fn press(&mut self, sight: Sight) -> Result<()> {
        let spot = self.artist.pick(&self.session, &self.view, sight)?;
        let found = spot.and_then(|spot| Some((spot, spot.locate(&self.session.world)?)));
        (self.selected, self.button) = (found.map(|(_, (id, _))| id), Button::Missed);
        if let Some((spot, (id, point))) = found.filter(|_| self.session.stage.frames.is_empty()) {
            // A tool keeps to the plane of two axes, so that it can be aimed.
            let is_soft = self.session.world.body(id).is_some_and(|own| own.role() == Role::Soft);
            let normal =
                if is_soft { sight.way } else { DVec3::AXES[sight.way.abs().max_position()] };
            self.button = Button::Down { spot, plane: [point, normal], is_held: false };
        }
        Ok(())
    }

    fn drag(&mut self, sight: Sight) -> Result<()> {
        let Button::Down { spot, plane: [point, normal], is_held } = &mut self.button else {
            return Ok(());
        };
        if !std::mem::replace(is_held, true) {
            self.session.act(Action::Hold(*spot))?;
            (self.is_playing, self.until) = (true, None);
        }
        let (centre, radius) = self.session.stage.sphere();
        let eye = centre + radius * sight.eye;
        let distance = (*point - eye).dot(*normal) / sight.way.dot(*normal);
        if distance > 0.0 && distance.is_finite() {
            self.session.act(Action::Pull(eye + distance * sight.way))?;
        }
        Ok(())
    }

    fn snapshot(&mut self) -> Snapshot {
        let clock = Instant::now();
        let drawing = self.artist.draw(&mut self.session, &self.view, self.selected);
        self.drawn = milliseconds(clock.elapsed());
        let Session { stage, world, hand, steps, choices, .. } = &self.session;
        let selected = self.selected.and_then(|id| Some((id.index(), world.body(id)?)));
        Snapshot {
            stage: Arc::clone(stage),
            drawing,
            steps: *steps,
            bodies: world.bodies().count(),
            is_playing: self.is_playing,
            is_replaying: self.session.is_replaying(),
            has_missed: matches!(self.button, Button::Missed),
            choices: *choices,
            blade: hand.blade(stage, world.time()),
            selection: selected.map(|(number, body)| Selection {
                number,
                about: body.mesh().to_string(),
                material: (body.role() == Role::Soft).then(|| body.material()),
            }),
            history: self.history.clone(),
        }
    }
}
