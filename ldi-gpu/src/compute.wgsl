// Lists the layers of each ray, sorts them, and measures a region.
//
// Some drivers silently end a shader's loops after 65,535 rounds in all, so every loop here stays far
// below that.

const MAX_LAYERS = 1024u;
// A triangle with more pixels in its box than this is left to a whole workgroup.
const SMALL = 32;

struct Node {
    layer: u32,
    // Nodes are numbered from 1, and 0 ends a list.
    next: u32,
}

struct Work {
    // The next node, less 1.
    nodes: atomic<u32>,
    // The number of large triangles.
    large: atomic<u32>,
    // Each pixel's first node, then each large triangle.
    slots: array<atomic<u32>>,
}

struct Results {
    // The most nodes that a job needed.
    nodes: atomic<u32>,
    too_deep: atomic<u32>,
    // Per job: its length if wound outward and if wound inward, low words first. Or else per point:
    // its pixel and level, the first of which is replaced by whether it is inside.
    values: array<atomic<u32>>,
}

@group(2) @binding(0) var<storage> corners: array<Corner>;
@group(2) @binding(1) var<storage, read_write> work: Work;
@group(2) @binding(2) var<storage, read_write> nodes: array<Node>;
@group(2) @binding(3) var<storage, read_write> results: Results;

struct Triangle {
    a: Corner,
    b: Corner,
    c: Corner,
    // The pixels of its box.
    low: vec2i,
    size: vec2i,
}

fn triangle(number: u32) -> Triangle {
    let a = corners[draw.first + indices[3u * number]];
    let b = corners[draw.first + indices[3u * number + 1u]];
    let c = corners[draw.first + indices[3u * number + 2u]];
    let least = min(vec2(a.x, a.y), min(vec2(b.x, b.y), vec2(c.x, c.y)));
    let greatest = max(vec2(a.x, a.y), max(vec2(b.x, b.y), vec2(c.x, c.y)));
    let low = first_pixel_from(least);
    let hidden = is_behind(min(a.depth, min(b.depth, c.depth)));
    return Triangle(a, b, c, low, select(first_pixel_from(greatest) - low, vec2(0), hidden));
}

fn first_pixel_from(place: vec2i) -> vec2i {
    return clamp((place + STEPS / 2 - 1) >> vec2(8u), vec2(0), vec2(i32(draw.width)));
}

// The low and the high word of a 64-bit product.
fn product(a: i32, b: i32) -> vec2u {
    let p = bitcast<u32>(a);
    let q = bitcast<u32>(b);
    let outer = (p >> 16u) * (q & 0xffffu) + (((p & 0xffffu) * (q & 0xffffu)) >> 16u);
    let inner = (p & 0xffffu) * (q >> 16u) + (outer & 0xffffu);
    let high = (p >> 16u) * (q >> 16u) + (outer >> 16u) + (inner >> 16u);
    return vec2(p * q, high - select(0u, q, a < 0) - select(0u, p, b < 0));
}

// Twice the area between the origin and an edge, and its sign for a ray that is shifted as in the
// software rasteriser. The sign is exact.
fn area(a: vec2i, b: vec2i) -> vec2f {
    let left = product(a.x, b.y);
    let right = product(a.y, b.x);
    let low = left.x - right.x;
    let high = bitcast<i32>(left.y - right.y - u32(left.x < right.x));
    // Taking the low word as signed keeps a small negative number accurate.
    let value = f32(high + i32(low >> 31u)) * 4294967296.0 + f32(bitcast<i32>(low));
    let tie = select(a.y - b.y, b.x - a.x, a.y == b.y);
    return vec2(value, select(sign(value), f32(sign(tie)), high == 0 && low == 0u));
}

fn shade(t: Triangle, number: i32) {
    let pixel = t.low + vec2(number % t.size.x, number / t.size.x);
    let centre = pixel * STEPS + STEPS / 2;
    let a = vec2(t.a.x, t.a.y) - centre;
    let b = vec2(t.b.x, t.b.y) - centre;
    let c = vec2(t.c.x, t.c.y) - centre;
    let u = area(b, c);
    let v = area(c, a);
    let w = area(a, b);
    if abs(u.y + v.y + w.y) != 3.0 {
        return;
    }
    let shares = vec2(v.x, w.x) / (u.x + v.x + w.x);
    let depth = t.a.depth + dot(shares, vec2(t.b.depth, t.c.depth) - t.a.depth);
    // Stopping at 2^30 keeps the count from wrapping around.
    if is_behind(depth) || atomicLoad(&work.nodes) > 0x40000000u {
        return;
    }
    let node = atomicAdd(&work.nodes, 1u) + 1u;
    if node < arrayLength(&nodes) {
        let next = atomicExchange(&work.slots[u32(pixel.y) * draw.width + u32(pixel.x)], node);
        nodes[node] = Node(layer(depth, u.y > 0.0), next);
    }
}

@compute @workgroup_size(64)
fn small(@builtin(global_invocation_id) id: vec3u) {
    let number = invocation(id);
    if number >= draw.triangles {
        return;
    }
    let t = triangle(number);
    let count = t.size.x * t.size.y;
    if count > SMALL {
        let place = draw.width * draw.width + atomicAdd(&work.large, 1u);
        atomicStore(&work.slots[place], number);
        return;
    }
    for (var i = 0; i < count; i++) {
        shade(t, i);
    }
}

@group(3) @binding(0) var<storage, read_write> groups: array<u32, 3>;

// Sizes the dispatch of `large`: per triangle, a workgroup for each 64 rows of the view.
@compute @workgroup_size(1)
fn count_large() {
    let count = atomicLoad(&work.large);
    groups = array(min(count, ROW), (count + ROW - 1u) / ROW, (draw.width + 63u) / 64u);
}

@compute @workgroup_size(64)
fn large(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let place = group.y * ROW + group.x;
    if place >= atomicLoad(&work.large) {
        return;
    }
    let t = triangle(atomicLoad(&work.slots[draw.width * draw.width + place]));
    let band = 64 * i32(group.z);
    for (var i = band * t.size.x + i32(lane); i < min(band + 64, t.size.y) * t.size.x; i += 64) {
        shade(t, i);
    }
}

// Forgets the large triangles, and notes how many nodes there are.
@compute @workgroup_size(1)
fn finish_surface() {
    atomicStore(&work.large, 0u);
    atomicMax(&results.nodes, atomicLoad(&work.nodes));
}

// Joins two sorted lists.
fn merge(first: u32, second: u32) -> u32 {
    var a = first;
    var b = second;
    var head = 0u;
    var tail = 0u;
    loop {
        if a == 0u || (b != 0u && nodes[b].layer < nodes[a].layer) {
            let other = a;
            a = b;
            b = other;
        }
        if tail == 0u {
            head = a;
        } else {
            nodes[tail].next = a;
        }
        if b == 0u {
            break;
        }
        tail = a;
        a = nodes[a].next;
    }
    return head;
}

// A merge sort, in which `runs[i]` is empty or holds 2^i nodes.
fn sorted(head: u32) -> u32 {
    var runs = array<u32, 11>();
    var rest = head;
    for (var count = 0u; rest != 0u; count++) {
        if count == MAX_LAYERS {
            atomicStore(&results.too_deep, 1u);
            return 0u;
        }
        var run = rest;
        rest = nodes[run].next;
        nodes[run].next = 0u;
        var i = 0u;
        for (; runs[i] != 0u; i++) {
            run = merge(runs[i], run);
            runs[i] = 0u;
        }
        runs[i] = run;
    }
    var all = 0u;
    for (var i = 0u; i < 11u; i++) {
        if runs[i] != 0u {
            all = merge(runs[i], all);
        }
    }
    return all;
}

// 0, 1 or 2 for a first winding number that is zero, the usual one or another; plus 3 inside the second.
fn classify(windings: vec2i, usual: i32) -> u32 {
    return u32(windings.x != 0) + u32(windings.x != 0 && windings.x != usual) + 3u * u32(windings.y != 0);
}

fn turn(layer: u32) -> i32 {
    return 1 - 2 * i32(layer & 1u);
}

fn add(place: u32, length: u32) {
    if length > 0u && atomicAdd(&results.values[place], length) + length < length {
        atomicAdd(&results.values[place + 1u], 1u);
    }
}

@compute @workgroup_size(64)
fn measure(@builtin(global_invocation_id) id: vec3u) {
    let pixel = invocation(id);
    if pixel >= draw.width * draw.width {
        return;
    }
    var node = sorted(atomicLoad(&work.slots[pixel]));
    var windings = vec2(0);
    var lengths = vec2(0u);
    while node != 0u {
        let layer = nodes[node].layer;
        node = nodes[node].next;
        windings += turn(layer) * select(vec2(1, 0), vec2(0, 1), (layer & 2u) != 0u);
        let length = select(nodes[node].layer >> 2u, LEVELS, node == 0u) - (layer >> 2u);
        let held = (vec2(draw.classes) >> vec2(classify(windings, 1), classify(windings, -1))) & vec2(1u);
        lengths += held * select(0u, length, length > GRAIN);
    }
    add(4u * draw.job, lengths.x);
    add(4u * draw.job + 2u, lengths.y);
}

@compute @workgroup_size(64)
fn look_up(@builtin(global_invocation_id) id: vec3u) {
    let point = invocation(id);
    if point >= draw.points {
        return;
    }
    let pixel = atomicLoad(&results.values[2u * point]);
    let level = atomicLoad(&results.values[2u * point + 1u]);
    var node = 0u;
    if pixel < draw.width * draw.width {
        node = atomicLoad(&work.slots[pixel]);
    }
    var winding = 0;
    for (var count = 0u; node != 0u; count++) {
        if count == MAX_LAYERS {
            atomicStore(&results.too_deep, 1u);
            break;
        }
        winding += select(0, turn(nodes[node].layer), (nodes[node].layer >> 2u) <= level);
        node = nodes[node].next;
    }
    atomicStore(&results.values[2u * point], u32(winding != 0));
}
