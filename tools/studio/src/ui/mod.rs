//! The window.

mod panel;
mod plot;
mod viewport;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use anyhow::{Result, anyhow};
use eframe::egui::{self, CentralPanel, Color32, Context, Panel, ScrollArea, Ui, ViewportCommand};

use self::panel::Controls;
use self::viewport::Viewport;
use crate::draw::Colour;
use crate::files;
use crate::render::Renderer;
use crate::worker::{self, Link, Message, Request, Snapshot, Start};

struct Studio {
    link: Link,
    snapshot: Option<Snapshot>,
    controls: Controls,
    viewport: Viewport,
    /// The latest, and whether it is an error.
    message: (String, bool),
    /// Where to save the picture that ends the program, and whom to tell how that went.
    last_picture: Option<(PathBuf, Sender<Message>)>,
    frames: u32,
    /// Each screenshot that is under way holds a share of it.
    pending: Arc<()>,
}

fn colour([red, green, blue, _]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Runs until the window is closed, or until it has saved `screenshot`.
pub fn show(start: Start, screenshot: Option<PathBuf>) -> Result<()> {
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([640.0, 480.0]);
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let (done, outcome) = mpsc::channel();
    let create = |context: &eframe::CreationContext<'_>| {
        let state = context.wgpu_render_state.clone().ok_or("wgpu is not in use")?;
        let egui = context.egui_ctx.clone();
        egui.set_theme(egui::Theme::Dark);
        egui.global_style_mut(|style| style.animation_time = 0.0);
        let controls = Controls::new(start.view.clone());
        let link = worker::spawn(start, move || egui.request_repaint());
        let post = link.post.clone();
        state.device.on_uncaptured_error(Arc::new(move |error| {
            let _ = post.send(Err(anyhow!("the graphics adapter failed: {error}")));
        }));
        Ok(Box::new(Studio {
            link,
            snapshot: None,
            controls,
            viewport: Viewport::new(Renderer::new(state)),
            message: Default::default(),
            last_picture: screenshot.map(|path| (path, done)),
            frames: 0,
            pending: Arc::default(),
        }) as Box<dyn eframe::App>)
    };
    eframe::run_native("Pliant Studio", options, Box::new(create)).map_err(
        |error| match error {
            eframe::Error::Wgpu(error) => {
                anyhow!(
                    "no graphics adapter: the studio needs Vulkan, Metal or Direct3D 12 ({error})"
                )
            }
            error => anyhow!("cannot open a window: {error}"),
        },
    )?;
    outcome.try_iter().try_for_each(|saved| saved.map(|line| crate::tell(&line)))
}

/// Saves a picture of the window once it is painted. One with a path closes the window.
fn photograph(context: &Context, path: Option<PathBuf>, post: Sender<Message>, share: Arc<()>) {
    let later = context.clone();
    context.request_screenshot(move |image| {
        let png = files::png(&image);
        let _ = post.send(png.and_then(|png| files::save(path.as_deref(), "png", &png)));
        if path.is_some() {
            later.send_viewport_cmd(ViewportCommand::Close);
        }
        drop(share);
        later.request_repaint();
    });
}

impl eframe::App for Studio {
    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let Self { link, snapshot, controls, viewport, .. } = self;
        if let Some(new) = link.latest.lock().ok().and_then(|mut slot| slot.take()) {
            let is_other = snapshot.as_ref().is_none_or(|old| !Arc::ptr_eq(&old.stage, &new.stage));
            let _ =
                viewport.load(&new.drawing, is_other).map_err(|error| link.post.send(Err(error)));
            *snapshot = Some(new);
        }
        for message in link.messages.try_iter() {
            let new = message
                .map_or_else(|error| (format!("error: {error:#}"), true), |line| (line, false));
            if !(new.1 && new == self.message) {
                crate::tell(&new.0);
            }
            self.message = new;
        }
        let Some(snapshot) = snapshot else {
            ui.centered_and_justified(Ui::spinner);
            return;
        };

        let (view, mut requests) = (controls.view.clone(), Vec::new());
        Panel::top("transport").show(ui, |ui| {
            controls.transport(ui, snapshot, &self.message, &mut requests);
        });
        Panel::left("controls").exact_size(250.0).resizable(false).show(ui, |ui| {
            ScrollArea::vertical().show(ui, |ui| controls.side(ui, snapshot, &mut requests));
        });
        Panel::bottom("plots").exact_size(150.0).resizable(false).show(ui, |ui| {
            plot::show(ui, &snapshot.history);
        });
        CentralPanel::no_frame().show(ui, |ui| viewport.show(ui, snapshot, &mut requests));
        controls.keys(ui, snapshot, &mut requests);
        requests.extend((controls.view != view).then(|| Request::Show(controls.view.clone())));
        for request in requests {
            if link.requests.send(request).is_err() {
                self.message = ("error: the simulation has stopped".into(), true);
            }
        }

        if std::mem::take(&mut controls.wants_picture) {
            photograph(ui.ctx(), None, link.post.clone(), Arc::clone(&self.pending));
        }
        if self.last_picture.is_some() && !snapshot.is_playing {
            // Panels take a few frames to find their sizes.
            self.frames += 1;
            ui.ctx().request_repaint();
            if let Some((path, done)) = self.last_picture.take_if(|_| self.frames > 3) {
                photograph(ui.ctx(), Some(path), done, Arc::clone(&self.pending));
            }
        }
        // The pixels are handed over only when the device is next used.
        if Arc::strong_count(&self.pending) > 1 {
            ui.ctx().request_repaint_after(Duration::from_millis(50));
        }
    }
}
