//! Buttons, choices and keys.

use std::path::PathBuf;

use clap::ValueEnum;
use eframe::egui::{
    Button, ComboBox, DragValue, Event, Grid, Key, Label, RichText, Slider, SliderClamping,
    TextEdit, Ui,
};
use pliant_io::wording::counted;
use pliant_sim::{Material, scenes};

use crate::action::{Action, DEPTHS, MOST_THREADS, STRATEGIES, Shape, fields};
use crate::stage::Mode;
use crate::view::{Layer, Style, View, about, name};
use crate::worker::{Request, Snapshot};

const STYLE_KEYS: [Key; 4] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4];
const LAYER_KEYS: [Key; 8] =
    [Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::E, Key::G, Key::X, Key::O];

pub struct Controls {
    pub view: View,
    pub wants_picture: bool,
    mode: Mode,
    /// One to a line.
    paths: String,
    /// What the pointer is changing. A snapshot lags behind it, and would pull it back.
    material: Option<Material>,
    threads: usize,
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.separator();
    ui.strong(text);
}

/// The place of the name that has just been chosen.
fn choose(ui: &mut Ui, label: &str, names: &[&str], mut place: usize) -> Option<usize> {
    ui.label(label);
    let combo = ComboBox::from_id_salt(label).width(130.0);
    let changed = combo.show_index(ui, &mut place, names.len(), |i| names[i]).changed();
    ui.end_row();
    changed.then_some(place)
}

impl Controls {
    pub fn new(view: View) -> Self {
        let (mode, paths) = (Mode::Placed, String::new());
        Self { view, wants_picture: false, mode, paths, material: None, threads: 0 }
    }

    pub fn transport(
        &mut self,
        ui: &mut Ui,
        now: &Snapshot,
        (message, is_error): &(String, bool),
        requests: &mut Vec<Request>,
    ) {
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            let buttons = [
                (if now.is_playing { "Pause" } else { "Play" }, "Space", Request::Toggle),
                ("Step", "N", Request::Step),
                ("Reset", "R", Request::Reset),
                ("Replay", "P: repeat all since the last reset", Request::Replay),
                ("Save recording", "S", Request::Save),
            ];
            for (label, hint, request) in buttons {
                let button = ui.add(Button::new(label).min_size([52.0, 0.0].into()));
                requests.extend(button.on_hover_text(hint).clicked().then_some(request));
            }
            self.wants_picture |= ui.button("Screenshot").on_hover_text("F12").clicked();
            ui.separator();
            ui.label(match now.stage.frames.len() as u64 {
                0 => format!("step {}", now.steps),
                frames => format!("frame {} of {frames}", now.steps % frames + 1),
            });
            now.is_replaying.then(|| ui.strong("replaying"));
            let ink =
                if *is_error { ui.visuals().error_fg_color } else { ui.visuals().text_color() };
            ui.add(Label::new(RichText::new(message).color(ink)).truncate());
        });
        ui.add_space(2.0);
    }

    pub fn side(&mut self, ui: &mut Ui, now: &Snapshot, requests: &mut Vec<Request>) {
        if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().text_edit_focused() {
            self.material = now.selection.as_ref().and_then(|selection| selection.material);
            self.threads = now.choices.threads;
        }
        ui.spacing_mut().slider_width = 110.0;
        self.scene(ui, now, requests);
        heading(ui, "View");
        self.views(ui);
        let mut actions = Vec::new();
        heading(ui, "Collisions");
        self.choices(ui, now, &mut actions);
        if now.stage.frames.is_empty() {
            heading(ui, &counted(now.bodies, ["body", "bodies"]));
            self.bodies(ui, now, &mut actions);
        }
        requests.extend(actions.into_iter().map(Request::Act));
    }

    fn scene(&mut self, ui: &mut Ui, now: &Snapshot, requests: &mut Vec<Request>) {
        ui.add_space(4.0);
        let combo = ComboBox::from_id_salt("scene").selected_text(now.stage.source.title());
        combo.width(ui.available_width()).height(500.0).truncate().show_ui(ui, |ui| {
            for entry in scenes::ALL {
                if ui.selectable_label(false, entry.name).on_hover_text(entry.about).clicked() {
                    requests.push(Request::Open(vec![entry.name.into()], self.mode));
                }
            }
        });
        ui.collapsing("Open files", |ui| {
            let hint = "A path on each line, or drop files on the window";
            ui.add(TextEdit::multiline(&mut self.paths).hint_text(hint).desired_rows(2));
            ui.horizontal_wrapped(|ui| {
                for mode in Mode::value_variants() {
                    ui.selectable_value(&mut self.mode, *mode, name(mode))
                        .on_hover_text(about(mode));
                }
            });
            if ui.button("Open").clicked() {
                let lines = self.paths.lines().map(str::trim).filter(|line| !line.is_empty());
                requests.push(Request::Open(lines.map(PathBuf::from).collect(), self.mode));
            }
        });
        let mut dropped: Vec<PathBuf> =
            ui.input(|own| own.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        if self.mode == Mode::Frames {
            // So that 10 comes after 9.
            dropped.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
        }
        requests.extend((!dropped.is_empty()).then_some(Request::Open(dropped, self.mode)));
    }

    fn views(&mut self, ui: &mut Ui) {
        let view = &mut self.view;
        ui.horizontal(|ui| {
            for (style, key) in Style::value_variants().iter().zip(STYLE_KEYS) {
                let hint = format!("{}: {}", key.name(), about(style));
                ui.selectable_value(&mut view.style, *style, name(style)).on_hover_text(hint);
            }
        });
        Grid::new("layers").min_col_width(105.0).show(ui, |ui| {
            for (place, layer) in Layer::value_variants().iter().enumerate() {
                let hint = format!("{}: {}", LAYER_KEYS[place].name(), about(layer));
                if ui.checkbox(&mut view.shows(*layer), name(layer)).on_hover_text(hint).changed() {
                    view.toggle(*layer);
                }
                (place % 2 == 1).then(|| ui.end_row());
            }
        });
        if view.shows(Layer::Contacts) {
            ui.add(Slider::new(&mut view.arrow, 1.0..=100.0).logarithmic(true).text("× depth"));
        }
        if view.shows(Layer::Cells) {
            ui.add(Slider::new(&mut view.cell, 0.5..=8.0).logarithmic(true).text("× edge"));
        }
        if view.shows(Layer::Overlaps) || view.style == Style::Spans {
            ui.add(Slider::new(&mut view.rays, 16..=512).logarithmic(true).text("rays"));
        }
    }

    fn choices(&mut self, ui: &mut Ui, now: &Snapshot, actions: &mut Vec<Action>) {
        Grid::new("choices").min_col_width(70.0).show(ui, |ui| {
            let strategy = choose(ui, "strategy", &STRATEGIES, now.choices.strategy);
            let depth = choose(ui, "depth", &DEPTHS.map(|depth| depth.1), now.choices.depth);
            actions.extend(
                strategy.map(Action::Strategy).into_iter().chain(depth.map(Action::DepthMethod)),
            );
            ui.label("threads");
            let word = |count: f64, _| if count > 0.0 { count.to_string() } else { "all".into() };
            let value = DragValue::new(&mut self.threads).range(0..=MOST_THREADS).speed(0.05);
            if ui.add(value.custom_formatter(word).update_while_editing(false)).changed() {
                actions.push(Action::Threads(self.threads));
            }
        });
    }

    fn bodies(&mut self, ui: &mut Ui, now: &Snapshot, actions: &mut Vec<Action>) {
        if let Some(mut is_out) = now.blade {
            let toggle = ui.checkbox(&mut is_out, "blade out").on_hover_text("B");
            actions.extend(toggle.changed().then_some(Action::Blade(is_out)));
        }
        ui.horizontal(|ui| {
            ui.label("add");
            for shape in Shape::value_variants() {
                actions.extend(ui.button(name(shape)).clicked().then_some(Action::Add(*shape)));
            }
        });
        let Some(selection) = &now.selection else {
            ui.weak("Click a body to clone or remove it, or to change its material.");
            return;
        };
        let number = selection.number;
        ui.label(format!("Body {number}, {}", selection.about));
        ui.horizontal(|ui| {
            let to_all = self.material.map(|own| Action::Material(None, own));
            let buttons = [
                ("Clone", "C", Some(Action::Clone(number))),
                ("Remove", "Delete", Some(Action::Remove(number))),
                ("Material to all", "Give its material to every soft body", to_all),
            ];
            for (label, hint, action) in buttons {
                let button = ui.add_enabled(action.is_some(), Button::new(label));
                let is_clicked = button.on_hover_text(hint).clicked();
                actions.extend(action.filter(|_| is_clicked));
            }
        });
        let Some(material) = &mut self.material else { return };
        let mut is_changed = false;
        for (name, value) in fields(material) {
            // Three of them are speeds, which grow with a scene's units.
            let metre = now.drawing.radius / 2.0;
            let most = match name {
                "matching" => 1000.0,
                "damping" => 100.0,
                "friction" => 2.0,
                _ => 200.0 * metre,
            };
            let slider = Slider::new(value, 0.0..=most).text(name).logarithmic(true);
            let slider = slider.smallest_positive(most / 500.0);
            is_changed |= ui.add(slider.clamping(SliderClamping::Edits)).changed();
        }
        actions.extend(is_changed.then_some(Action::Material(Some(number), *material)));
    }

    pub fn keys(&mut self, ui: &Ui, now: &Snapshot, requests: &mut Vec<Request>) {
        self.wants_picture |= ui.input(|input| input.key_pressed(Key::F12));
        if ui.ctx().text_edit_focused() {
            return;
        }
        let selected = now.selection.as_ref().map(|selection| selection.number);
        for event in ui.input(|input| input.events.clone()) {
            let Event::Key { key, pressed: true, repeat, .. } = event else { continue };
            if repeat && key != Key::N {
                continue;
            }
            let place = |keys: &[Key]| keys.iter().position(|&own| own == key);
            if let Some(place) = place(&STYLE_KEYS) {
                self.view.style = Style::value_variants()[place];
            }
            if let Some(place) = place(&LAYER_KEYS) {
                self.view.toggle(Layer::value_variants()[place]);
            }
            requests.extend(match key {
                Key::Space => Some(Request::Toggle),
                Key::N => Some(Request::Step),
                Key::R => Some(Request::Reset),
                Key::P => Some(Request::Replay),
                Key::S => Some(Request::Save),
                Key::A => Some(Request::Act(Action::Add(Shape::Block))),
                Key::B => now.blade.map(|is_out| Request::Act(Action::Blade(!is_out))),
                Key::C => selected.map(|body| Request::Act(Action::Clone(body))),
                Key::Delete => selected.map(|body| Request::Act(Action::Remove(body))),
                _ => None,
            });
        }
    }
}
