// What all shaders share.

const LEVELS = 1048576u;
// Spans up to so many levels are rounding errors.
const GRAIN = 2u;
// Corners are snapped to this many steps per pixel.
const STEPS = 256;
// Workgroups per row of a dispatch.
const ROW = 4096u;

// One surface in one view. `Draw` in project.rs is the same.
struct Draw {
    // A position less `shift`, times `scale`, is in steps across the view and in levels along it.
    shift: vec3f,
    stride: u32,
    scale: vec3f,
    vertices: u32,
    axes: vec3u,
    triangles: u32,
    // Where the surface's corners start among the projected ones.
    first: u32,
    // 0 for the first surface, 2 for the second.
    surface: u32,
    width: u32,
    // Bit i tells whether the region holds points of class i; see `classify` in compute.wgsl.
    classes: u32,
    job: u32,
    points: u32,
}

struct Corner {
    x: i32,
    y: i32,
    depth: f32,
}

@group(0) @binding(0) var<uniform> draw: Draw;
@group(1) @binding(0) var<storage> positions: array<f32>;
@group(1) @binding(1) var<storage> indices: array<u32>;

// The number of an invocation among those of workgroups of 64.
fn invocation(id: vec3u) -> u32 {
    return id.y * ROW * 64u + id.x;
}

// A layer as an image stores it. One before the view has level 0.
fn layer(depth: f32, leaving: bool) -> u32 {
    return (u32(clamp(depth + 0.5, 0.0, f32(LEVELS - 1u))) << 2u) | draw.surface | u32(leaving);
}

fn is_behind(depth: f32) -> bool {
    return depth + 0.5 >= f32(LEVELS);
}
