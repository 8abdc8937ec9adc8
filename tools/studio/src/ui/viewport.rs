//! The picture of the scene, and the mouse in it.

use anyhow::Result;
use eframe::egui::{
    Align2, Color32, Event, FontId, Key, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2,
    pos2, vec2,
};
use glam::{DVec2, dvec2};

use super::colour;
use crate::camera::Camera;
use crate::draw::Drawing;
use crate::render::Renderer;
use crate::worker::{Request, Snapshot};

/// How far the pointer must move, in points, for a click to become a drag.
const JITTER: f32 = 3.0;
const HINT: &str =
    "Drag a body to move it, elsewhere to orbit.  Middle button: pan.  Wheel: zoom.  F: frame.";

pub struct Viewport {
    renderer: Renderer,
    /// `None` until the stage has been framed.
    camera: Option<Camera>,
    /// What the texture shows of the present drawing.
    painted: Option<(Camera, [u32; 2])>,
    /// Where the left button went down, and whether it has been dragged since.
    press: Option<(Pos2, bool)>,
}

/// In the camera's units.
fn scaled(by: Vec2, rect: Rect) -> DVec2 {
    dvec2(by.x.into(), (-by.y).into()) * 2.0 / f64::from(rect.height())
}

impl Viewport {
    pub fn new(renderer: Renderer) -> Self {
        Self { renderer, camera: None, painted: None, press: None }
    }

    pub fn load(&mut self, drawing: &Drawing, is_other_stage: bool) -> Result<()> {
        self.camera.take_if(|_| is_other_stage);
        self.painted = None;
        self.renderer.load(drawing)
    }

    pub fn show(&mut self, ui: &mut Ui, snapshot: &Snapshot, requests: &mut Vec<Request>) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::drag());
        if !rect.is_positive() {
            return;
        }
        let reframes = !ui.ctx().text_edit_focused() && ui.input(|own| own.key_pressed(Key::F));
        let mut camera = self.camera.filter(|_| !reframes).unwrap_or_else(|| {
            let [least, greatest] = snapshot.stage.setup.view;
            let reach = (greatest - least) / (2.0 * snapshot.drawing.radius);
            Camera::framing(reach, rect.aspect_ratio().into())
        });
        let by = scaled(response.drag_delta(), rect);
        let is_left = response.dragged_by(PointerButton::Primary);
        if response.dragged_by(PointerButton::Middle)
            || (!is_left && ui.input(|i| i.modifiers.shift))
        {
            camera.pan(by);
        } else if !is_left || snapshot.has_missed {
            camera.orbit(by);
        }
        if response.hovered() {
            let factor =
                ui.input(|own| own.zoom_delta() * (own.smooth_scroll_delta.y / 400.0).exp());
            camera.zoom(factor.into());
        }
        self.point(ui, &response, &camera, requests);
        self.camera = Some(camera);

        let scale = ui.ctx().pixels_per_point();
        let size = [rect.width(), rect.height()].map(|side| (side * scale).round() as u32);
        if self.painted.replace((camera, size)) != Some((camera, size)) {
            self.renderer.paint(&camera, size, scale);
        }
        let (painter, whole) =
            (ui.painter_at(rect), Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)));
        painter.image(self.renderer.texture, rect, whole, Color32::WHITE);
        for ((own, line), row) in snapshot.drawing.legend.iter().zip(0_u8..) {
            let at = rect.left_top() + vec2(16.0, 18.0 + 19.0 * f32::from(row));
            painter.circle_filled(at, 4.0, colour(*own));
            let (font, ink) = (FontId::proportional(14.0), Color32::from_gray(220));
            painter.text(at + vec2(11.0, 0.0), Align2::LEFT_CENTER, line, font, ink);
        }
        let (at, font) = (rect.left_bottom() + vec2(12.0, -8.0), FontId::proportional(12.0));
        painter.text(at, Align2::LEFT_BOTTOM, HINT, font, Color32::from_gray(130));
    }

    /// Goes through the events one by one, as a slow frame may hold a whole drag.
    fn point(&mut self, ui: &Ui, area: &Response, camera: &Camera, requests: &mut Vec<Request>) {
        let sight = |at: Pos2| camera.sight(scaled(at - area.rect.center(), area.rect));
        for event in ui.input(|input| input.events.clone()) {
            match (event, &mut self.press) {
                (
                    Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. },
                    press,
                ) => {
                    let is_on_top =
                        ui.ctx().layer_id_at(pos).is_none_or(|own| own == area.layer_id);
                    if pressed && area.rect.contains(pos) && is_on_top {
                        *press = Some((pos, false));
                        requests.push(Request::Press(sight(pos)));
                    } else if press.take().is_some() {
                        requests.push(Request::Release);
                    }
                }
                (Event::PointerMoved(at), Some((start, is_dragged))) => {
                    *is_dragged |= at.distance(*start) > JITTER;
                    requests.extend(is_dragged.then(|| Request::Drag(sight(at))));
                }
                _ => {}
            }
        }
    }
}
