// Takes each vertex to the view's grid, once, so that all its triangles agree on where it is.

@group(2) @binding(0) var<storage, read_write> corners: array<Corner>;
@group(2) @binding(1) var<storage, read_write> fault: atomic<u32>;

@compute @workgroup_size(64)
fn project(@builtin(global_invocation_id) id: vec3u) {
    let i = invocation(id);
    if i < draw.triangles {
        if max(indices[3u * i], max(indices[3u * i + 1u], indices[3u * i + 2u])) >= draw.vertices {
            atomicStore(&fault, 1u);
        }
    }
    if i >= draw.vertices {
        return;
    }
    let at = vec3(i * draw.stride) + draw.axes;
    let position = vec3(positions[at.x], positions[at.y], positions[at.z]);
    let place = (position - draw.shift) * draw.scale;
    // A shader may assume that no float is NaN or infinite, so the bits have to tell.
    let finite = all((bitcast<vec3u>(position) & vec3(0x7f800000u)) != vec3(0x7f800000u));
    if !finite || any(abs(place.xy) >= vec2(1e9)) {
        atomicStore(&fault, 1u);
    }
    corners[draw.first + i] = Corner(i32(round(place.x)), i32(round(place.y)), place.z);
}
