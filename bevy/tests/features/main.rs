//! What the cargo features add, in a headless app.

mod mesh;
mod reflect;
mod transform;

use bevy_app::App;
use pliant_bevy::{Collisions, PliantPlugin};

fn app() -> App {
    let mut app = App::new();
    app.add_plugins(PliantPlugin::default());
    app
}

fn updated(app: &mut App) -> &Collisions {
    app.update();
    app.world().resource()
}
