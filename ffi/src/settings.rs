//! Changing and reading a body's settings.

use crate::boundary::sized::Records;
use crate::boundary::{enter, sized};
use crate::*;

/// A body's settings, which `pliant_body_options` explains.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct pliant_body_settings {
    /// Its radius, or the greatest of its vertices' own.
    pub thickness: f64,
    /// 1 if it collides with itself, or else 0.
    pub self_collision: pliant_bool,
    /// 1 if it is static, or else 0.
    pub is_static: pliant_bool,
    /// Its group.
    pub group: u32,
    /// Its mask.
    pub mask: u32,
    /// 1 if it is in a world, or else 0.
    pub has_world: pliant_bool,
    /// That world, or else 0.
    pub world: u32,
    /// 1 if it is a filled shell, or else 0.
    pub filled: pliant_bool,
    /// Zero. It fills the struct up.
    pub padding: u32,
}
sized::growing!(pliant_body_settings.world);

/// Writes a body's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pliant_scene_settings(
    scene: pliant_scene,
    body: pliant_body,
    settings: *mut pliant_body_settings,
    record_size: usize,
) -> pliant_status {
    enter(|| {
        // SAFETY: The terms.
        let out = unsafe { Records::new("settings", settings, 1, record_size) }?;
        scene.read(|scene| {
            let id = body.id()?;
            let ((group, mask), world) = (scene.filter(id)?, scene.world(id)?);
            out.write([pliant_body_settings {
                thickness: scene.thickness(id)?,
                self_collision: scene.self_collision(id)?.into(),
                is_static: scene.is_static(id)?.into(),
                group,
                mask,
                has_world: world.is_some().into(),
                world: world.unwrap_or(0),
                filled: scene.is_filled(id)?.into(),
                padding: 0,
            }]);
            Ok(())
        })
    })
}

/// Gives all of a body's vertices this radius, in place of any of their own.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_scene_set_thickness(
    scene: pliant_scene,
    body: pliant_body,
    thickness: f64,
) -> pliant_status {
    enter(|| scene.with(|scene, _| Ok(scene.set_thickness(body.id()?, thickness)?)))
}

/// Sets a body's group and mask.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_scene_set_filter(
    scene: pliant_scene,
    body: pliant_body,
    group: u32,
    mask: u32,
) -> pliant_status {
    enter(|| scene.with(|scene, _| Ok(scene.set_filter(body.id()?, group, mask)?)))
}

/// Puts a body in `world`, or without `has_world` in none.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_scene_set_world(
    scene: pliant_scene,
    body: pliant_body,
    has_world: pliant_bool,
    world: u32,
) -> pliant_status {
    let world = (has_world != 0).then_some(world);
    enter(|| scene.with(|scene, _| Ok(scene.set_world(body.id()?, world)?)))
}

/// Sets whether a body is static.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_scene_set_static(
    scene: pliant_scene,
    body: pliant_body,
    is_static: pliant_bool,
) -> pliant_status {
    enter(|| scene.with(|scene, _| Ok(scene.set_static(body.id()?, is_static != 0)?)))
}

/// Sets whether a body collides with itself.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_scene_set_self_collision(
    scene: pliant_scene,
    body: pliant_body,
    self_collision: pliant_bool,
) -> pliant_status {
    enter(|| scene.with(|scene, _| Ok(scene.set_self_collision(body.id()?, self_collision != 0)?)))
}

/// Sets whether a shell, which then has to be closed, counts as solid in penetrations.
#[unsafe(no_mangle)]
pub extern "C" fn pliant_scene_set_filled(
    scene: pliant_scene,
    body: pliant_body,
    filled: pliant_bool,
) -> pliant_status {
    enter(|| scene.with(|scene, _| Ok(scene.set_filled(body.id()?, filled != 0)?)))
}
