// Colours are in gamma space throughout, as egui's are. Depth is NEAR over the distance, which
// needs no far plane.

struct Lens {
    view: mat4x4f,
    size: vec2f,
    focal: f32,
    pixels_per_point: f32,
    floor: vec4f, // Only x, its height, is used.
}
@group(0) @binding(0) var<uniform> lens: Lens;

const NEAR = 0.002;
const SKY = vec3f(0.082, 0.098, 0.125);

fn seen(point: vec3f) -> vec3f {
    return (lens.view * vec4f(point, 1.0)).xyz;
}

fn project(at: vec3f) -> vec4f {
    return vec4f(at.xy * lens.focal * vec2f(lens.size.y / lens.size.x, 1.0), NEAR, -at.z);
}

// The lights move with the camera.
fn lit(colour: vec3f, normal: vec3f, to_eye: vec3f) -> vec3f {
    let key = normalize(vec3f(-0.45, 0.7, 0.6));
    let fill = normalize(vec3f(0.7, -0.3, 0.5));
    let light = 0.07 + 0.74 * max(dot(normal, key), 0.0) + 0.2 * max(dot(normal, fill), 0.0)
        + 0.12 * abs(dot(normal, to_eye));
    let gloss = 0.22 * pow(max(dot(normal, normalize(key + to_eye)), 0.0), 48.0);
    return sqrt(colour * colour * light + gloss);
}

struct Face {
    @builtin(position) clip: vec4f,
    @location(0) at: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec4f,
}

fn face(point: vec3f, normal: vec3f, colour: vec4f) -> Face {
    let at = seen(point);
    return Face(project(at), at, (lens.view * vec4f(normal, 0.0)).xyz, colour);
}

@vertex
fn surface(@location(0) point: vec3f, @location(1) normal: vec3f, @location(2) colour: vec4f) -> Face {
    return face(point, normal, colour);
}

@vertex
fn tet(
    @builtin(vertex_index) index: u32,
    @location(0) a: vec3f,
    @location(1) b: vec3f,
    @location(2) c: vec3f,
    @location(3) d: vec3f,
    @location(4) colour: vec4f,
) -> Face {
    var corners = array(a, b, c, d);
    let first = index / 3u;
    let origin = corners[first];
    let normal = cross(corners[(first + 1u) % 4u] - origin, corners[(first + 2u) % 4u] - origin);
    return face(corners[(first + index % 3u) % 4u], normalize(normal), colour);
}

@fragment
fn shaded(in: Face, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let normal = normalize(select(-in.normal, in.normal, is_front));
    let to_eye = normalize(-in.at);
    // Glass thickens towards its outline.
    let grazing = 1.0 - abs(dot(normal, to_eye));
    let opacity = mix(in.colour.a, 1.0, 0.3 * grazing * grazing * grazing);
    return vec4f(lit(in.colour.rgb, normal, to_eye), opacity);
}

@fragment
fn plain(in: Face) -> @location(0) vec4f {
    return in.colour;
}

struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
    @location(1) light: f32,
}

fn on_ground(at: vec2f, light: f32) -> Ground {
    return Ground(project(seen(vec3f(at.x, lens.floor.x, at.y))), at, light);
}

@vertex
fn plane(@builtin(vertex_index) index: u32) -> Ground {
    var corners = array(vec2f(-6.0, -3.0), vec2f(6.0, -3.0), vec2f(0.0, 7.0));
    return on_ground(corners[index], 1.0);
}

@vertex
fn shadow(@location(0) point: vec3f) -> Ground {
    return on_ground(point.xz + vec2f(0.18, -0.12) * (point.y - lens.floor.x), 0.62);
}

@fragment
fn ground(in: Ground) -> @location(0) vec4f {
    let tiles = in.at * 8.0;
    let to_line = abs(fract(tiles + 0.5) - 0.5) / fwidth(tiles);
    let line = 1.0 - min(min(to_line.x, to_line.y), 1.0);
    let colour = (vec3f(0.2, 0.225, 0.27) + 0.045 * line) * in.light;
    return vec4f(mix(colour, SKY, smoothstep(0.5, 1.9, length(in.at))), 1.0);
}

struct Line {
    @builtin(position) clip: vec4f,
    // Both ends and their radii, in pixels.
    @location(0) @interpolate(flat) ends: vec4f,
    @location(1) @interpolate(flat) radii: vec2f,
    @location(2) @interpolate(flat) colour: vec4f,
    // How much it is shaded, as a ball or a rod.
    @location(3) @interpolate(flat) roundness: f32,
}

@vertex
fn stroke(
    @builtin(vertex_index) index: u32,
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) pens: vec2f,
    @location(3) radius: f32,
    @location(4) colour: vec4f,
) -> Line {
    let a = seen(start);
    let b = seen(end);
    let distances = -vec2f(a.z, b.z);
    if min(distances.x, distances.y) < 2.0 * NEAR + radius {
        return Line();
    }
    let scales = lens.focal * lens.size.y / 2.0 / distances;
    let radii = max(pens * lens.pixels_per_point, radius * scales);
    let p = a.xy * scales.x;
    let q = b.xy * scales.y;
    let along = select(vec2f(1.0, 0.0), normalize(q - p), distance(p, q) > 1e-3);

    // Two triangles around it, a little nearer than it is so that it shows on its own surface.
    let is_end = (0x32u >> index & 1u) == 1u;
    let side = select(-1.0, 1.0, (0x2cu >> index & 1u) == 1u);
    let reach = max(radii.x, radii.y) + 1.0;
    let corner = select(p - along * reach, q + along * reach, is_end) + vec2f(-along.y, along.x) * side * reach;
    let depth = NEAR / (0.998 * select(distances.x, distances.y, is_end) - radius);
    let middle = lens.size / 2.0;
    let ends = middle.xyxy + vec4f(p.x, -p.y, q.x, -q.y);
    return Line(vec4f(corner / middle, depth, 1.0), ends, radii, colour, saturate(radius * scales.x - 0.5));
}

@fragment
fn inked(in: Line) -> @location(0) vec4f {
    let along = in.ends.zw - in.ends.xy;
    let offset = in.clip.xy - in.ends.xy;
    let share = saturate(dot(offset, along) / max(dot(along, along), 1e-6));
    let radius = mix(in.radii.x, in.radii.y, share);
    let across = offset - along * share;
    let cover = saturate(radius + 0.5 - length(across));
    if cover <= 0.0 {
        discard;
    }
    let slope = vec2f(across.x, -across.y) / radius;
    let normal = vec3f(slope, sqrt(saturate(1.0 - dot(slope, slope))));
    let round = lit(in.colour.rgb, normal, vec3f(0.0, 0.0, 1.0));
    let colour = mix(in.colour.rgb, round, in.roundness);
    return vec4f(colour, in.colour.a * cover);
}
