// Draws one layer of an image. A texel holds its layer plus 1.

// Those of `Viewport` in layers.rs.
override VIEWPORT = 8192;
override MARGIN = 3072;

@group(2) @binding(0) var<storage> corners: array<Corner>;
@group(2) @binding(1) var before: texture_2d<u32>;

struct Varying {
    @builtin(position) @invariant position: vec4f,
    @location(0) depth: f32,
}

@vertex
fn place(@builtin(vertex_index) i: u32) -> Varying {
    let corner = corners[draw.first + indices[i]];
    let across = vec2f(vec2(corner.x, corner.y) + MARGIN * STEPS) / f32(VIEWPORT * STEPS / 2) - 1.0;
    // Rows run downward. Nothing is clipped in depth, as what lies before the view still counts.
    return Varying(vec4(across.x, -across.y, 0.5, 1.0), corner.depth);
}

// The stencil decides which of a pixel's fragments is kept.
@fragment
fn pick(in: Varying, @builtin(front_facing) entering: bool) -> @location(0) u32 {
    if is_behind(in.depth) {
        discard;
    }
    return layer(in.depth, !entering) + 1u;
}

struct Peeled {
    @location(0) texel: u32,
    @builtin(frag_depth) order: f32,
}

// The depth test keeps the least layer beyond the one before. A layer has 22 bits, so a depth buffer
// of 24 tells all apart.
@fragment
fn peel(in: Varying, @builtin(front_facing) entering: bool) -> Peeled {
    let texel = layer(in.depth, !entering) + 1u;
    if is_behind(in.depth) || texel <= textureLoad(before, vec2u(in.position.xy), 0).x {
        discard;
    }
    return Peeled(texel, f32(texel) / f32(4u * LEVELS + 1u));
}
