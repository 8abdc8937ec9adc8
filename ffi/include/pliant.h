// Pliant: exact, deterministic collisions and self-collisions of deforming meshes.
// Generated from ffi/src by `PLIANT_WRITE_HEADER=1 cargo test -p pliant-ffi`. MIT OR Apache-2.0.
//
// Errors    A function returns a status, and pliant_error_message() explains the latest failure. A
//           call that fails changes no scene, and sets a handle that it was to give to null.
// Pointers  None is kept after the call, but for the host's thread pool. A null or misaligned one is
//           an error, except for an array of no items and where stated. Otherwise it must lead to as
//           many items as stated, which no other thread writes meanwhile. An output overlaps no
//           other argument, and no other thread reads it meanwhile.
// Handles   Scenes, results and bodies are small values. All zeros is null. Using one that is null,
//           destroyed or removed is an error.
// Options   Fill each struct with its `_init` function, given `sizeof` the struct, and then change
//           what you need. Null options are the defaults. Later versions may add fields at the end.
// Records   They are copied into your arrays, given `sizeof` one record. Later versions may add
//           fields at the end; those that the library does not know are set to zero.
// Threads   Any thread may call any function. A scene takes one call at a time, and another meanwhile
//           fails with PLIANT_ERROR_BUSY; picks may run together, and pliant_scene_cancel at any
//           time. Results never change, so any number of threads may read them.
// Floats    Each call, and each worker on your threads, sets the processor's default floating-point
//           mode and puts yours back, so flush-to-zero and traps change nothing (x86 and AArch64).
// Memory    Running out of it is PLIANT_ERROR_OUT_OF_MEMORY, and the scene stays usable. Only the small
//           allocations of creating or configuring a scene, and those of the GPU backends, end the
//           process if they fail.
// Forks     A child may use its parent's scenes and make new ones, if no call was running at the fork.
//           What would run on a pool that the parent started runs on the calling thread.

#ifndef PLIANT_H
#define PLIANT_H

#include <stddef.h>
#include <stdint.h>

// The version of this header: 10,000 × major + 100 × minor + patch.
#define PLIANT_VERSION 101

// `PLIANT_OK` or an error. Later versions may add errors.
typedef int32_t pliant_status;

// The type of a coordinate.
typedef int32_t pliant_scalar;

// Points where the host keeps them. Point `i` is at `i * stride_bytes` past each of `x`, `y` and
// `z`. Nothing else is read, so an array of your own particle structs works as it is.
//
// `pliant_f64`, `pliant_f32` and their `_columns` forms make one.
typedef struct pliant_positions {
    // The first point's x.
    const void *x;
    // Its y. Null, together with `z`, if the two follow each x.
    const void *y;
    // Its z.
    const void *z;
    // The number of points.
    size_t count;
    // A multiple of the scalar's alignment, or zero if nothing lies between the points.
    size_t stride_bytes;
    // The type of the coordinates.
    pliant_scalar scalar;
} pliant_positions;

// What a body's elements are.
typedef int32_t pliant_body_kind;

// Zero is false, and any other value true.
typedef uint32_t pliant_bool;

// A body to add. Flat, inverted and zero-length elements are fine, and unused vertices take no part.
typedef struct pliant_body_options {
    // Set by `pliant_body_options_init`.
    size_t size;
    // Its vertices.
    struct pliant_positions positions;
    // The vertex indices of the first element, then those of the next, and so on.
    const uint32_t *elements;
    // The number of elements, not of indices.
    size_t element_count;
    // Null, or a radius per vertex in place of `thickness`. An element is as thick as its thickest corner.
    const double *vertex_thickness;
    // Null, or a mask per vertex. An element ignores a body, its own too, if none of its corners' masks
    // has a bit of that body's group.
    const uint32_t *vertex_masks;
    // A radius around every vertex, which contacts and intersections ignore. Default 0.
    double thickness;
    // Default `PLIANT_BODY_SOLID`.
    pliant_body_kind kind;
    // Whether it collides with itself. Default true.
    pliant_bool self_collision;
    // A static body collides neither with itself nor with another static one. Default false.
    pliant_bool is_static;
    // Two bodies collide only if each one's mask has a bit of the other's group. Default 1.
    uint32_t group;
    // Default all bits.
    uint32_t mask;
    // Zero. It fills the struct up.
    uint32_t padding;
    // Whether it is in `world`. A body that is in none, such as a shared floor, meets those of all
    // worlds. Default false.
    pliant_bool has_world;
    // Any number. Bodies of different worlds do not meet, so they may lie at the same coordinates.
    uint32_t world;
    // Whether a shell, which then has to be closed, counts as solid in penetrations. Default false.
    pliant_bool filled;
    // Zero. It fills the struct up.
    uint32_t padding_2;
} pliant_body_options;

// Bodies that collide.
typedef struct pliant_scene {
    // Opaque.
    uint64_t id;
} pliant_scene;

// A body of one scene.
typedef struct pliant_body {
    // Bodies are numbered from 0 as they are added, and a new one takes the number of a removed one if
    // there is any. Results are ordered by it.
    uint32_t index;
    // Tells apart the bodies that have had this number. Zero only in a null body.
    uint32_t generation;
} pliant_body;

// The kinds of primitive in a pair. Faces are `pliant_scene_triangles`, and edges `pliant_scene_edges`.
typedef int32_t pliant_pair_kind;

// Two primitives that are near each other.
typedef struct pliant_proximity {
    // The first primitive's body. Of two of one kind, the lower comes first.
    struct pliant_body body_a;
    // The second primitive's body.
    struct pliant_body body_b;
    // The first primitive.
    uint32_t element_a;
    // The second primitive.
    uint32_t element_b;
    // The first primitive's corners, then the second's. The last one fills any places left.
    uint32_t vertices[4];
    // The weight of each of `vertices` in its primitive's closest point.
    double weights[4];
    // The unit vector from the second primitive to the first.
    double normal[3];
    // The distance of the bare primitives, with no thickness taken off.
    double distance;
    // What they are.
    pliant_pair_kind kind;
    // Zero. It fills the struct up.
    uint32_t padding;
} pliant_proximity;

// What is known of an impact.
typedef int32_t pliant_impact_status;

// Two primitives that meet during the step, as they are then.
typedef struct pliant_impact {
    // The first primitive's body. Of two of one kind, the lower comes first.
    struct pliant_body body_a;
    // The second primitive's body.
    struct pliant_body body_b;
    // The first primitive.
    uint32_t element_a;
    // The second primitive.
    uint32_t element_b;
    // The first primitive's corners, then the second's. The last one fills any places left.
    uint32_t vertices[4];
    // The weight of each of `vertices` in its primitive's closest point.
    double weights[4];
    // The unit vector from the second primitive to the first; just before, if they touch.
    double normal[3];
    // From 0 at the start of the step to 1 at its end, and never later than the true time.
    double time;
    // What they are.
    pliant_pair_kind kind;
    // What is known.
    pliant_impact_status status;
} pliant_impact;

// How a scope's bodies limit a query.
typedef int32_t pliant_scope_kind;

// The bodies that a query is limited to. It costs accordingly.
typedef struct pliant_scope {
    // How they limit it.
    pliant_scope_kind kind;
    // The bodies, in any order.
    const struct pliant_body *bodies;
    // Their number.
    size_t count;
} pliant_scope;

// Options of `pliant_scene_candidates`.
typedef struct pliant_candidate_options {
    // Set by `pliant_candidate_options_init`.
    size_t size;
    // Default all bodies.
    struct pliant_scope scope;
    // Grows every box by this on all sides, beyond its thickness. Default 0.
    double margin;
    // Takes boxes over the whole step. Default false.
    pliant_bool swept;
    // Also leaves out the pairs whose 26-DOPs are apart, which takes longer. A query that is given
    // such candidates as `kept` searches afresh. Default false.
    pliant_bool cull_by_dops;
} pliant_candidate_options;

// A query's records, which the `pliant_read_` function of that query copies out.
//
// They last, whatever happens to the scene, until `pliant_results_destroy`. Then the scene reuses their
// memory, so a frame that needs no more room than an earlier one allocates nothing.
typedef struct pliant_results {
    // Opaque.
    uint64_t id;
    // The number of records.
    size_t count;
} pliant_results;

// Two primitives whose boxes overlap. Of two of one kind, the lower comes first.
typedef struct pliant_candidate {
    // The first primitive's body.
    struct pliant_body body_a;
    // The second primitive's body.
    struct pliant_body body_b;
    // The first primitive.
    uint32_t element_a;
    // The second primitive.
    uint32_t element_b;
} pliant_candidate;

// Four vertices that must not come together along a normal. At any positions,
// gap = normal . sum(weight * position) - thickness, and its gradient for a vertex is weight * normal.
typedef struct pliant_constraint {
    // Their numbers through the whole scene, as `pliant_scene_first_vertex` counts them.
    uint32_t vertices[4];
    // The first primitive's add up to 1, and the second's to -1. A place that is not used has 0.
    double weights[4];
    // The unit vector along which the first primitive gets away.
    double normal[3];
    // The sum of both primitives' thicknesses.
    double thickness;
    // At the positions that were last set, or at the start of a step. Negative for an overlap.
    double gap;
} pliant_constraint;

// How a penetration is measured.
typedef int32_t pliant_depth_method;

// Options of `pliant_scene_contacts`.
typedef struct pliant_contact_options {
    // Set by `pliant_contact_options_init`.
    size_t size;
    // Default all bodies.
    struct pliant_scope scope;
    // Default `PLIANT_DEPTH_NONE`.
    pliant_depth_method depth;
    // Zero. It fills the struct up.
    uint32_t padding;
} pliant_contact_options;

// A vertex inside a solid, or on its surface.
typedef struct pliant_contact {
    // The body of the vertex.
    struct pliant_body body;
    // The solid that it lies in, which may be its own body.
    struct pliant_body other_body;
    // The vertex.
    uint32_t vertex;
    // The lowest of the solid's tets that hold it.
    uint32_t tet;
    // Its barycentric weights in that tet. None is negative.
    double weights[4];
    // How far the way out is. Never negative.
    double depth;
    // Its direction: a unit vector that points out of the solid.
    double normal[3];
    // The share of the opposite force for each corner of `face`.
    double face_weights[3];
    // The one of the solid's `pliant_scene_triangles` that takes that force.
    uint32_t face;
    // The method that gave the four fields above: the nearest where the consistent one had nothing to
    // start from. With `PLIANT_DEPTH_NONE`, as for a solid without a surface, they are zero.
    pliant_depth_method method;
} pliant_contact;

// Options of `pliant_scene_intersections`.
typedef struct pliant_intersection_options {
    // Set by `pliant_intersection_options_init`.
    size_t size;
    // Default all bodies.
    struct pliant_scope scope;
    // Leaves out triangles that share a vertex index, even if they cross. It is faster. Default false.
    pliant_bool skip_neighbours;
    // Also works out where each pair meets. Default false.
    pliant_bool locate;
} pliant_intersection_options;

// A polyline along which two surfaces meet, or one meets itself.
typedef struct pliant_curve {
    // The lower body, or the only one.
    struct pliant_body body_a;
    // The other body.
    struct pliant_body body_b;
    // How many points `pliant_read_curve_points` has for it. Where the surfaces only touch, that is one.
    uint32_t point_count;
    // Whether it goes on from its last point to its first, which is not repeated.
    pliant_bool is_closed;
} pliant_curve;

// An array for each field of `pliant_surface_point` that is wanted, and null for the others. They must not
// overlap. Where nothing is found, indices are `UINT32_MAX`, distances and positions infinite, and the rest zero.
typedef struct pliant_surface_fields {
    // Set by `pliant_surface_fields_init`.
    size_t size;
    // The bodies' indices.
    uint32_t *bodies;
    // The elements.
    uint32_t *elements;
    // Their corners, three each.
    uint32_t *vertices;
    // Their weights, three each.
    double *weights;
    // The points, three coordinates each.
    double *positions;
    // The distances.
    double *distances;
    // The normals, three coordinates each.
    double *normals;
} pliant_surface_fields;

// The same for `pliant_tet_point`.
typedef struct pliant_tet_fields {
    // Set by `pliant_tet_fields_init`.
    size_t size;
    // The bodies' indices.
    uint32_t *bodies;
    // The tets.
    uint32_t *tets;
    // Their corners, four each.
    uint32_t *vertices;
    // Their weights, four each.
    double *weights;
} pliant_tet_fields;

// Two of the `pliant_scene_triangles` that meet, or one and a strand's segment.
typedef struct pliant_intersection {
    // The lower body, or the only one.
    struct pliant_body body_a;
    // The other body.
    struct pliant_body body_b;
    // The first body's triangle or segment: within one body, the lower one.
    uint32_t element_a;
    // The second body's.
    uint32_t element_b;
    // With `locate`, the ends of the segment in which they meet, rounded; otherwise zero. Of an overlap in
    // one plane, the two points farthest apart.
    double meeting[2][3];
} pliant_intersection;

// Options of `pliant_scene_start_picking`.
typedef struct pliant_pick_options {
    // Set by `pliant_pick_options_init`.
    size_t size;
    // Default all bodies.
    struct pliant_scope scope;
    // Unless it is all bits (the default), only bodies whose group has one of them are picked.
    uint32_t mask;
    // Whether to index surfaces, which rays and nearest points need. Default true.
    pliant_bool surfaces;
    // Whether to index tets, which `pliant_pick_tets` needs. Default true.
    pliant_bool tets;
    // Zero. It fills the struct up.
    uint32_t padding;
    // Whether to pick only the bodies of `world`, and those that are in none. Default false.
    pliant_bool has_world;
    // That world.
    uint32_t world;
} pliant_pick_options;

// A point of a body's surface, or all zeros for none.
typedef struct pliant_surface_point {
    // The body.
    struct pliant_body body;
    // One of its `pliant_scene_triangles`, a strand's segment, or a particle.
    uint32_t element;
    // The element's corners. If it has fewer than three, the last is repeated with no weight.
    uint32_t vertices[3];
    // The point's weight for each of them.
    double weights[3];
    // The point itself.
    double position[3];
    // A unit vector from it towards the given point; for a ray, the triangle's normal as it is wound.
    double normal[3];
    // How far it is from the given point; for a ray, in lengths of its direction.
    double distance;
} pliant_surface_point;

// A point in a solid, or all zeros for none.
typedef struct pliant_tet_point {
    // The point's weight for each of the tet's corners. None is negative.
    double weights[4];
    // The solid.
    struct pliant_body body;
    // The tet's corners.
    uint32_t vertices[4];
    // The tet.
    uint32_t tet;
    // Zero. It fills the struct up.
    uint32_t padding;
} pliant_tet_point;

// Options of proximities, impacts, penetrations and clearances.
typedef struct pliant_surface_options {
    // Set by `pliant_surface_options_init`.
    size_t size;
    // Default all bodies.
    struct pliant_scope scope;
    // Results of `pliant_scene_surface_candidates`, or any candidates, at most one of each kind, to test at the bodies' present
    // positions in place of a search, as in a line search. Kinds that are not among them are left
    // out, so pass vertex-face, edge-edge, vertex-edge and vertex-vertex. So are the pairs outside the
    // scope that they were found in.
    //
    // The results are always those of a search. It is spared while each vertex stays in the box of its
    // path, grown by what their margin has over half the distance, and no body, setting or exclusion
    // changes; the counter `replayed` tells. Candidates of a body that has been replaced or removed are
    // `PLIANT_ERROR_ARGUMENT`. Default none.
    const struct pliant_results *kept;
    // Their number.
    size_t kept_count;
    // For impacts: above 0 and at most 0.999, it limits each pair's separation, thicknesses included, to this
    // fraction of its gap at the start, so that what rests in contact can move but cannot cross. Only pairs
    // at distance zero are left out. Default 0, for no limit.
    double cap_separation;
    // The cosine for `skip_unfolded`. Default -0.9.
    double fold_cosine;
    // Within a body, leaves out the pairs on triangles with a common vertex, unless the cosine between two
    // such triangles' normals is `fold_cosine` or less. This can lose collisions. Default false.
    pliant_bool skip_unfolded;
    // Within a body, leaves out the pairs with two corners that at most this many edges join. Default 0.
    uint32_t skip_ring;
    // For impacts: finds only the least record, by time and then by the order of results. Default false.
    pliant_bool earliest_only;
    // Zero. It fills the struct up.
    uint32_t padding;
    // For impacts: finds the least record of each world that has any, ordered by world. The least of two
    // bodies that are in no world comes first. This overrides `earliest_only`. Default false.
    pliant_bool earliest_per_world;
    // Zero. It fills the struct up.
    uint32_t padding_2;
    // The distance for `skip_at_rest`. Default 0, which covers unwelded seams.
    double rest_distance;
    // Within a body, leaves out the pairs whose bare primitives lay within `rest_distance` when it was
    // added. Those can then cross. Default false.
    pliant_bool skip_at_rest;
    // For proximities: gives each contact once, by its closest features. Default false.
    pliant_bool reduce;
    // For clearances: promises that positions are never rounded to `float`. Default false.
    pliant_bool f64_only;
    // Zero. It fills the struct up.
    uint32_t padding_3;
} pliant_surface_options;

// Two primitives that have passed each other, or are nearer than their thicknesses, and the way out.
typedef struct pliant_penetration {
    // The first primitive's body. Of two of one kind, the lower comes first.
    struct pliant_body body_a;
    // The second primitive's body.
    struct pliant_body body_b;
    // The first primitive's corners, then the second's. The last one fills any places left.
    uint32_t vertices[4];
    // The weight of each of `vertices` in the point of its primitive that has to get free.
    double weights[4];
    // The unit vector along which the first has to move.
    double normal[3];
    // How far, thicknesses included. Never negative.
    double depth;
    // What they are.
    pliant_pair_kind kind;
    // Zero. It fills the struct up.
    uint32_t padding;
} pliant_penetration;

// How much room a vertex has.
typedef struct pliant_clearance {
    // Its body.
    struct pliant_body body;
    // The least of the limit and the gaps of all pairs that it is a corner of. A gap is a distance less
    // the thicknesses, so it can be negative. This is never too great.
    double clearance;
    // How far it may move: a little under half its clearance, and never negative.
    double bound;
    // The vertex.
    uint32_t vertex;
    // Zero. It fills the struct up.
    uint32_t padding;
} pliant_clearance;

// How many pairs each stage of a query let through. Unlike results, they may vary from run to run.
// A stage that a query does without repeats the count before it.
typedef struct pliant_counters {
    // Pairs whose boxes overlap and that share no vertex index.
    uint64_t candidates;
    // Of those, the ones that no axis parts at both ends of the step.
    uint64_t boxes;
    // Nor a diagonal of a 26-DOP.
    uint64_t dops;
    // Nor the plane of the face, or of the two edges.
    uint64_t planes;
    // Nor an edge.
    uint64_t edges;
    // The ones that were tested in full.
    uint64_t tested;
    // Pairs that `cap_separation` left out, as they are at distance zero at the start.
    uint64_t left_out;
    // Pairs that were taken from `kept`. It is zero if those did not cover the query, which then searched.
    uint64_t replayed;
} pliant_counters;

// What samples a volume. All but the first need a library built with `PLIANT_GPU`, and an adapter; a
// query that lacks either fails, and never runs on the processor instead.
typedef int32_t pliant_backend;

// Options of `pliant_scene_volumes`, `pliant_scene_region` and `pliant_scene_inside`.
typedef struct pliant_volume_options {
    // Set by `pliant_volume_options_init`.
    size_t size;
    // For `pliant_scene_volumes`. Default all bodies.
    struct pliant_scope scope;
    // The square root of the number of rays: up to 4,096, or 2,048 on the GPU. Default 64.
    uint32_t resolution;
    // Looks along all three axes, and gives the mean of the volumes and the spans of all. Default false.
    pliant_bool cube;
    // Keeps the spans. Default false.
    pliant_bool spans;
    // Has `pliant_scene_volumes` pass over open surfaces, which are otherwise an error. Default false.
    pliant_bool skip_open;
    // Default `PLIANT_BACKEND_SOFTWARE`.
    pliant_backend backend;
    // Zero. It fills the struct up.
    uint32_t padding;
} pliant_volume_options;

// A part of space, given by one closed surface or two.
typedef int32_t pliant_region;

// The volume of a region of one body or two.
typedef struct pliant_volume {
    // The first body.
    struct pliant_body body_a;
    // The second body, or the first again.
    struct pliant_body body_b;
    // The volume, as sampled by rays.
    double volume;
    // The number of its spans, if they were kept.
    uint64_t span_count;
} pliant_volume;

// A stretch of a ray within a region.
typedef struct pliant_span {
    // Where it starts.
    double start[3];
    // Where it ends, further along one axis.
    double end[3];
    // The widths of the box around it that it stands for.
    double size[3];
} pliant_span;

// One worker of a stage of a query. It takes tasks until none are left, and waits for no other.
typedef void (*pliant_worker)(void *work);

// The host's thread pool: calls `worker(work)` `count` times, on any threads, in any order and as many
// at once as it likes, and returns when all those calls have. It must not throw or `longjmp`.
//
// It is called on the thread of the query, in the host's floating-point mode, never from within a
// worker, and with a `count` from 2 to the scene's `threads`.
typedef void (*pliant_run)(void *user, size_t count, pliant_worker worker, void *work);

// How a scene finds overlapping boxes. No result depends on it.
typedef int32_t pliant_strategy;

// How a scene runs its queries.
typedef struct pliant_scene_options {
    // Set by `pliant_scene_options_init`.
    size_t size;
    // The host's thread pool, or null (the default) for Pliant's own.
    pliant_run run;
    // Passed to `run`. It must last until the scene is destroyed or configured anew.
    void *user;
    // A query with more results fails. Default 2^26.
    size_t result_cap;
    // So does one that meets more pairs of overlapping boxes. Default 2^32.
    uint64_t overlap_cap;
    // For the uniform and group strategies; zero (the default) takes it from the primitives' mean size.
    double cell_size;
    // How many workers may run at once, up to 1,024. With `run` it is required. Without, 1 starts no
    // thread, more start a pool that ends with the scene, and zero (the default) uses a pool of a
    // thread per core that all scenes share and that lasts as long as the process.
    uint32_t threads;
    // Default `PLIANT_STRATEGY_SORTED`.
    pliant_strategy strategy;
    // The most bytes that `pliant_scene_memory` may grow to, or zero (the default) for no limit. A call
    // that cannot do with them, even once all indexes are freed, fails with `PLIANT_ERROR_OUT_OF_MEMORY`.
    uint64_t memory_cap;
} pliant_scene_options;

// A body's settings, which `pliant_body_options` explains.
typedef struct pliant_body_settings {
    // Its radius, or the greatest of its vertices' own.
    double thickness;
    // 1 if it collides with itself, or else 0.
    pliant_bool self_collision;
    // 1 if it is static, or else 0.
    pliant_bool is_static;
    // Its group.
    uint32_t group;
    // Its mask.
    uint32_t mask;
    // 1 if it is in a world, or else 0.
    pliant_bool has_world;
    // That world, or else 0.
    uint32_t world;
    // 1 if it is a filled shell, or else 0.
    pliant_bool filled;
    // Zero. It fills the struct up.
    uint32_t padding;
} pliant_body_settings;

// A rigid motion or other affine map, where the host keeps it: a matrix of three rows, whose fourth
// column is the translation. A fourth row is not read.
//
// The row `a, b, c, d` takes a point to `((a * x + b * y) + c * z) + d`, with each operation rounded to
// a double and none fused. Magnitudes under 1e-90 read as zero, before and after.
//
// `pliant_transform_f64` and `pliant_transform_f32` make one.
typedef struct pliant_transform {
    // The first entry of the first row.
    const void *entries;
    // The number of scalars, not of bytes, from an entry to the one below it.
    size_t row_stride;
    // The number from an entry to the one on its right.
    size_t column_stride;
    // The type of the entries.
    pliant_scalar scalar;
} pliant_transform;

// Tets, of four indices each. The faces that belong to one alone are its surface.
#define PLIANT_BODY_SOLID 0

// Triangles, of three: cloth or a closed surface.
#define PLIANT_BODY_SHELL 1

// Segments, of two: any number of rods, hairs or threads.
#define PLIANT_BODY_STRAND 2

// None: every vertex on its own.
#define PLIANT_BODY_PARTICLES 3

// `double`.
#define PLIANT_F64 0

// `float`.
#define PLIANT_F32 1

// Any vertex but a solid's interior ones, then a triangle.
#define PLIANT_PAIR_VERTEX_FACE 0

// Two edges.
#define PLIANT_PAIR_EDGE_EDGE 1

// A particle, then a strand's segment. In penetrations and reduced proximities, any vertex and any edge.
#define PLIANT_PAIR_VERTEX_EDGE 2

// Two particles. In penetrations and reduced proximities, any two vertices.
#define PLIANT_PAIR_VERTEX_VERTEX 3

// Any vertex, then a tet. For candidates only.
#define PLIANT_PAIR_VERTEX_TET 4

// Two triangles. For candidates only.
#define PLIANT_PAIR_FACE_FACE 5

// Not at all.
#define PLIANT_DEPTH_NONE 0

// From where the vertex's body enters the solid. It does not flip past the solid's middle.
#define PLIANT_DEPTH_CONSISTENT 1

// To the nearest point of the solid's surface.
#define PLIANT_DEPTH_NEAREST 2

// The consistent one as Heidelberger's thesis has it, whose normals tilt next to sharp edges.
#define PLIANT_DEPTH_SMOOTHED 3

// They do not, and are not read.
#define PLIANT_SCOPE_ALL 0

// Only results whose bodies are both among them.
#define PLIANT_SCOPE_AMONG 1

// Only results with at least one of them.
#define PLIANT_SCOPE_INVOLVING 2

// The pair does not meet. Only `pliant_pair_impact` gives this.
#define PLIANT_IMPACT_MISS 0

// It meets. With no separation, the time is early by less than a relative 1e-6. With one, the gap at that
// time is at most 0.1% over it.
#define PLIANT_IMPACT_HIT 1

// It is within its separation at the start.
#define PLIANT_IMPACT_TOUCHING 2

// It is clear until the time, where a limit on precision or work was reached. Treat it as a hit.
#define PLIANT_IMPACT_UNRESOLVED 3

// The processor.
#define PLIANT_BACKEND_SOFTWARE 0

// A compute shader, which takes up to 1,024 layers on a ray.
#define PLIANT_BACKEND_COMPUTE 1

// Depth peeling, which takes up to 254 layers of equal depth.
#define PLIANT_BACKEND_ORDERED 2

// A stencil that counts the layers, up to 254 on a ray.
#define PLIANT_BACKEND_UNORDERED 3

// Inside the first.
#define PLIANT_REGION_INSIDE 0

// Where the first overlaps itself or is turned inside out.
#define PLIANT_REGION_SELF_OVERLAP 1

// Inside both.
#define PLIANT_REGION_INTERSECTION 2

// Inside either.
#define PLIANT_REGION_UNION 3

// Inside the first and not the second.
#define PLIANT_REGION_DIFFERENCE 4

// Sorted boxes and SIMD: the fastest, on any scene.
#define PLIANT_STRATEGY_SORTED 0

// One grid, hashed into time-stamped buckets.
#define PLIANT_STRATEGY_UNIFORM 1

// A grid for each size of primitive.
#define PLIANT_STRATEGY_HIERARCHICAL 2

// One grid, hashed into few, evenly loaded buckets.
#define PLIANT_STRATEGY_GROUP 3

// The call did what it was asked.
#define PLIANT_OK 0

// A pointer is null or misaligned, or a size, constant, distance or other option is out of range.
#define PLIANT_ERROR_ARGUMENT 1

// A handle is null, or what it named is gone.
#define PLIANT_ERROR_STALE 2

// A coordinate, or an entry of a transform, is NaN, infinite or beyond 1e30.
#define PLIANT_ERROR_COORDINATE 3

// An element names a vertex that does not exist.
#define PLIANT_ERROR_INDEX 4

// A count is not the body's, runs past the last record, or is over 2^30.
#define PLIANT_ERROR_COUNT 5

// An output array is too short. The count to retry with has been written.
#define PLIANT_ERROR_OUTPUT_FULL 6

// The query reached a cap, as a collapsed mesh makes it do.
#define PLIANT_ERROR_CAP 7

// A surface that has to be closed is open or inconsistently wound.
#define PLIANT_ERROR_SURFACE 8

// There is no GPU, or it failed or could not take the work.
#define PLIANT_ERROR_GPU 9

// `pliant_scene_cancel` ended the query.
#define PLIANT_ERROR_CANCELLED 10

// Another call is using the scene.
#define PLIANT_ERROR_BUSY 11

// The library was built without the GPU, or is too old for an option that is set.
#define PLIANT_ERROR_UNSUPPORTED 12

// The system could not start the threads.
#define PLIANT_ERROR_SYSTEM 13

// A bug in Pliant. The scene can only be destroyed.
#define PLIANT_ERROR_INTERNAL 14

// The system has no more memory, or the call needs more than the scene's `memory_cap`. The scene is as
// it was.
#define PLIANT_ERROR_OUT_OF_MEMORY 15

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, in the form of `PLIANT_VERSION`. It serves headers of any version up to its own.
uint32_t pliant_version(void);

// Fills `options`, which has `size` bytes, with the defaults.
pliant_status pliant_body_options_init(struct pliant_body_options *options, size_t size);

// Adds a copy of the body that `options`, which must not be null, describes.
pliant_status pliant_scene_add(struct pliant_scene scene,
                               const struct pliant_body_options *options,
                               struct pliant_body *body);

// Adds a body that shares the mesh and the vertices of `original`, and starts with its settings and
// transforms, but without its exclusions. From then on it is a body like any other. Setting the positions
// of either gives that one vertices of its own.
pliant_status pliant_scene_add_instance(struct pliant_scene scene,
                                        struct pliant_body original,
                                        struct pliant_body *body);

// Puts another body in the place of `body`, as after a cut or a tear. The handle and its exclusions
// stay, those of vertices as far as the new body has their indices. Its transforms do not.
pliant_status pliant_scene_replace(struct pliant_scene scene,
                                   struct pliant_body body,
                                   const struct pliant_body_options *options);

// Removes a body and its exclusions.
pliant_status pliant_scene_remove(struct pliant_scene scene, struct pliant_body body);

// Copies in a position for each of a body's vertices. It stands still there until they are set again.
// If it has a transform, that is applied to them.
pliant_status pliant_scene_set_positions(struct pliant_scene scene,
                                         struct pliant_body body,
                                         struct pliant_positions positions);

// Moves a body's vertices in straight lines from `start` to `end`. Queries that take no motion into
// account see it at `start`.
pliant_status pliant_scene_set_step(struct pliant_scene scene,
                                    struct pliant_body body,
                                    struct pliant_positions start,
                                    struct pliant_positions end);

// `pliant_scene_set_positions` for `count` bodies, whose vertices follow each other in `positions` in
// the order of `bodies`. If it fails, none moves.
pliant_status pliant_scene_set_many_positions(struct pliant_scene scene,
                                              const struct pliant_body *bodies,
                                              size_t count,
                                              struct pliant_positions positions);

// `pliant_scene_set_step` for `count` bodies, in the same way.
pliant_status pliant_scene_set_many_steps(struct pliant_scene scene,
                                          const struct pliant_body *bodies,
                                          size_t count,
                                          struct pliant_positions start,
                                          struct pliant_positions end);

// Keeps two bodies from colliding with each other, or one body with itself.
pliant_status pliant_scene_exclude(struct pliant_scene scene,
                                   struct pliant_body a,
                                   struct pliant_body b);

// Leaves out every pair of which one primitive has a corner among `a`'s vertices `of_a`, and the other
// one among `b`'s vertices `of_b`, as at a seam or an attachment. The bodies may be the same.
pliant_status pliant_scene_exclude_vertices(struct pliant_scene scene,
                                            struct pliant_body a,
                                            const uint32_t *of_a,
                                            size_t count_a,
                                            struct pliant_body b,
                                            const uint32_t *of_b,
                                            size_t count_b);

// Undoes all exclusions between two bodies.
pliant_status pliant_scene_clear_exclusions(struct pliant_scene scene,
                                            struct pliant_body a,
                                            struct pliant_body b);

// Writes the triangles that results name, three indices each, and their `count`: a shell's own, or a
// solid's boundary, wound outward and ordered by tet and then by opposite corner.
// `capacity` is in triangles; null and zero give the count alone.
pliant_status pliant_scene_triangles(struct pliant_scene scene,
                                     struct pliant_body body,
                                     uint32_t *indices,
                                     size_t capacity,
                                     size_t *count);

// The same for edges, two indices each: a strand's segments, or else those of the triangles, each once
// with its lower index first, ascending.
pliant_status pliant_scene_edges(struct pliant_scene scene,
                                 struct pliant_body body,
                                 uint32_t *indices,
                                 size_t capacity,
                                 size_t *count);

// Whether `point` (3 doubles) lies in `tet` (12), exactly. It may be inverted; a flat one holds no point.
// `weights`, unless it is null, gets the 4 barycentric weights.
pliant_status pliant_point_in_tet(const double *point,
                                  const double *tet,
                                  pliant_bool *found,
                                  double *weights);

// Whether `segment` (6 doubles) and `triangle` (9) share a point, exactly. `meeting`, unless it is null,
// gets the two ends (6) of what they share.
pliant_status pliant_segment_meets_triangle(const double *segment,
                                            const double *triangle,
                                            pliant_bool *found,
                                            double *meeting);

// The same for two triangles (9 doubles each).
pliant_status pliant_triangles_meet(const double *a,
                                    const double *b,
                                    pliant_bool *found,
                                    double *meeting);

// Whether two triangles of one mesh (9 doubles each) share a point beyond the corners and edges that they
// have at the same positions.
pliant_status pliant_neighbours_intersect(const double *a,
                                          const double *b,
                                          pliant_bool *found);

// Measures the distance of a pair. `xyz` has 3 doubles for each corner of the first primitive and then of
// the second: 12 in all, or 9 for vertex and edge, or 6 for two vertices. The record's bodies are null.
pliant_status pliant_pair_proximity(pliant_pair_kind kind,
                                    const double *xyz,
                                    struct pliant_proximity *record,
                                    size_t record_size);

// Finds when a pair, whose points move in straight lines from `start` to `end`, first comes within
// `separation`; the status is `PLIANT_IMPACT_MISS` if never. The points are laid out as for
// `pliant_pair_proximity`, and `cap_separation` is as in `pliant_surface_options`.
pliant_status pliant_pair_impact(pliant_pair_kind kind,
                                 const double *start,
                                 const double *end,
                                 double separation,
                                 double cap_separation,
                                 struct pliant_impact *record,
                                 size_t record_size);

// `count` points of three doubles, `stride_bytes` apart, or packed if that is zero.
struct pliant_positions pliant_f64(const double *xyz, size_t count, size_t stride_bytes);

// `count` points of three floats, `stride_bytes` apart, or packed if that is zero.
struct pliant_positions pliant_f32(const float *xyz, size_t count, size_t stride_bytes);

// An array of `count` doubles per axis, such as the columns of an Eigen matrix.
struct pliant_positions pliant_f64_columns(const double *x,
                                           const double *y,
                                           const double *z,
                                           size_t count);

// An array of `count` floats per axis.
struct pliant_positions pliant_f32_columns(const float *x,
                                           const float *y,
                                           const float *z,
                                           size_t count);

// Fills `options`, which has `size` bytes, with the defaults.
pliant_status pliant_candidate_options_init(struct pliant_candidate_options *options, size_t size);

// Finds exactly the pairs of a kind whose closed boxes overlap and that share no vertex index, ordered as
// intersections are. They take a few bytes each, so read millions of them in parts.
pliant_status pliant_scene_candidates(struct pliant_scene scene,
                                      pliant_pair_kind kind,
                                      const struct pliant_candidate_options *options,
                                      struct pliant_results *results);

// Finds the candidates of the four kinds that proximities and impacts pair, to be given to those as `kept`,
// and writes four handles to `results`. Each has to be destroyed.
pliant_status pliant_scene_surface_candidates(struct pliant_scene scene,
                                              const struct pliant_candidate_options *options,
                                              struct pliant_results *results);

// Copies `count` candidates, from the one numbered `first` on, into `records`.
pliant_status pliant_read_candidates(struct pliant_results results,
                                     size_t first,
                                     size_t count,
                                     struct pliant_candidate *records,
                                     size_t record_size);

// Writes the number of a body's vertex 0 through the whole scene. All vertices are counted, body after body
// in the order of their indices, so it holds until one is added, removed or replaced.
pliant_status pliant_scene_first_vertex(struct pliant_scene scene,
                                        struct pliant_body body,
                                        uint32_t *number);

// Makes a constraint of each of `records`, which are this scene's penetrations, proximities or impacts.
pliant_status pliant_scene_constraints(struct pliant_scene scene,
                                       struct pliant_results records,
                                       struct pliant_results *results);

// Copies `count` constraints, from the one numbered `first` on, into `records`.
pliant_status pliant_read_constraints(struct pliant_results results,
                                      size_t first,
                                      size_t count,
                                      struct pliant_constraint *records,
                                      size_t record_size);

// As `pliant_read_constraints`, into an array per field, with 4, 4, 3, 1 and 1 numbers per constraint.
// Those that are null are left out.
pliant_status pliant_read_constraint_fields(struct pliant_results results,
                                            size_t first,
                                            size_t count,
                                            uint32_t *vertices,
                                            double *weights,
                                            double *normals,
                                            double *thicknesses,
                                            double *gaps);

// Fills `options`, which has `size` bytes, with the defaults.
pliant_status pliant_contact_options_init(struct pliant_contact_options *options, size_t size);

// Finds the vertices of any body that lie in a solid, exactly, once per vertex and solid, ordered by
// body, vertex and solid. In its own body, a tet with a corner at the vertex's position does not count.
pliant_status pliant_scene_contacts(struct pliant_scene scene,
                                    const struct pliant_contact_options *options,
                                    struct pliant_results *results);

// Writes whether `pliant_scene_contacts` would find any. It stops at the first.
pliant_status pliant_scene_any_contact(struct pliant_scene scene,
                                       const struct pliant_contact_options *options,
                                       pliant_bool *found);

// Copies `count` contacts, from the one numbered `first` on, into `records`.
pliant_status pliant_read_contacts(struct pliant_results results,
                                   size_t first,
                                   size_t count,
                                   struct pliant_contact *records,
                                   size_t record_size);

// Joins the segments in which the triangles of `pliant_scene_intersections` meet into polylines, ordered
// by their two bodies. A curve ends where a surface does, and where more than two segments meet. Triangles that
// overlap in one plane add no segment.
pliant_status pliant_scene_intersection_curves(struct pliant_scene scene,
                                               const struct pliant_intersection_options *options,
                                               struct pliant_results *results);

// Copies `count` curves, from the one numbered `first` on, into `records`.
pliant_status pliant_read_curves(struct pliant_results results,
                                 size_t first,
                                 size_t count,
                                 struct pliant_curve *records,
                                 size_t record_size);

// Copies `count` points of the curve numbered `curve`, from the one numbered `first` on, three coordinates each.
pliant_status pliant_read_curve_points(struct pliant_results results,
                                       size_t curve,
                                       size_t first,
                                       size_t count,
                                       double *points);

// Fills `fields`, which has `size` bytes, with nulls.
pliant_status pliant_surface_fields_init(struct pliant_surface_fields *fields, size_t size);

// Fills `fields`, which has `size` bytes, with nulls.
pliant_status pliant_tet_fields_init(struct pliant_tet_fields *fields, size_t size);

// Fills `options`, which has `size` bytes, with the defaults.
pliant_status pliant_intersection_options_init(struct pliant_intersection_options *options,
                                               size_t size);

// Finds the triangles that meet other triangles or strands, exactly, ordered by the first body, its
// element, the second body and its element. Within one body, a common corner or edge is no meeting.
pliant_status pliant_scene_intersections(struct pliant_scene scene,
                                         const struct pliant_intersection_options *options,
                                         struct pliant_results *results);

// Writes whether `pliant_scene_intersections` would find any. It stops at the first.
pliant_status pliant_scene_any_intersection(struct pliant_scene scene,
                                            const struct pliant_intersection_options *options,
                                            pliant_bool *found);

// Copies `count` intersections, from the one numbered `first` on, into `records`.
pliant_status pliant_read_intersections(struct pliant_results results,
                                        size_t first,
                                        size_t count,
                                        struct pliant_intersection *records,
                                        size_t record_size);

// Fills `options`, which has `size` bytes, with the defaults.
pliant_status pliant_pick_options_init(struct pliant_pick_options *options, size_t size);

// Makes a scene ready for the `pliant_pick_` functions, until its next query or change, even one that
// fails. A cancel does not count, nor does reading its settings, triangles, edges, vertex numbers,
// counters or memory.
//
// Any number of threads may then pick at once. Each pick takes a batch, and writes a record per ray or
// point. Of equally good ones it takes the lowest body and element. Thickness is ignored.
pliant_status pliant_scene_start_picking(struct pliant_scene scene,
                                         const struct pliant_pick_options *options);

// Finds where each ray first meets a shell or a solid's boundary, from either side, within `reach` lengths
// of its direction, which may be infinite. None slips between neighbouring triangles.
pliant_status pliant_pick_rays(struct pliant_scene scene,
                               struct pliant_positions origins,
                               struct pliant_positions directions,
                               double reach,
                               struct pliant_surface_point *records,
                               size_t record_size);

// Finds the point of any body's surface that is nearest to each of `points`, if one is within `reach`,
// which may be infinite.
pliant_status pliant_pick_nearest(struct pliant_scene scene,
                                  struct pliant_positions points,
                                  double reach,
                                  struct pliant_surface_point *records,
                                  size_t record_size);

// Finds the tet that holds each of `points`, exactly. Touching counts.
pliant_status pliant_pick_tets(struct pliant_scene scene,
                               struct pliant_positions points,
                               struct pliant_tet_point *records,
                               size_t record_size);

// `pliant_pick_rays`, into an array per field. `reach_count` is 1 for a reach that all rays have, or else their number.
pliant_status pliant_pick_rays_into(struct pliant_scene scene,
                                    struct pliant_positions origins,
                                    struct pliant_positions directions,
                                    const double *reaches,
                                    size_t reach_count,
                                    const struct pliant_surface_fields *fields);

// `pliant_pick_nearest`, into an array per field.
pliant_status pliant_pick_nearest_into(struct pliant_scene scene,
                                       struct pliant_positions points,
                                       double reach,
                                       const struct pliant_surface_fields *fields);

// `pliant_pick_tets`, into an array per field.
pliant_status pliant_pick_tets_into(struct pliant_scene scene,
                                    struct pliant_positions points,
                                    const struct pliant_tet_fields *fields);

// Writes 1 or 0 for each of `points`: whether it is inside a shell or a solid's boundary, or on it. That is exact.
//
// The surface has to be closed, by its indices or by its positions. A point is inside if the surface winds
// around it, or where triangles are wound against each other, if a ray from it crosses an odd number.
pliant_status pliant_scene_contains(struct pliant_scene scene,
                                    struct pliant_body body,
                                    struct pliant_positions points,
                                    uint8_t *inside);

// Writes the nearest point of a closed surface to each of `points`. The distances are negative where
// `pliant_scene_contains` says so, and the normals are their gradients.
pliant_status pliant_scene_signed_distances(struct pliant_scene scene,
                                            struct pliant_body body,
                                            struct pliant_positions points,
                                            const struct pliant_surface_fields *fields);

// Writes how often a body's triangles wind around each of `points`, within `tolerance`: 1 inside a surface
// that is wound outward, 0 outside it, and in between near a hole.
pliant_status pliant_scene_winding_numbers(struct pliant_scene scene,
                                           struct pliant_body body,
                                           struct pliant_positions points,
                                           double tolerance,
                                           double *numbers);

// Finds all that overlaps, ordered by kind, bodies and vertices: the vertices in solids and filled shells,
// the edges that pass through other surfaces, and what is nearer than its thicknesses. Bodies that overlap
// or touch always give a record. Of the options it takes `scope`, and for thickness `skip_ring` and
// `skip_at_rest`.
pliant_status pliant_scene_penetrations(struct pliant_scene scene,
                                        const struct pliant_surface_options *options,
                                        struct pliant_results *results);

// Copies `count` penetrations, from the one numbered `first` on, into `records`.
pliant_status pliant_read_penetrations(struct pliant_results results,
                                       size_t first,
                                       size_t count,
                                       struct pliant_penetration *records,
                                       size_t record_size);

// Finds the room of each vertex of a surface, up to `limit`, ordered by body and vertex. While every vertex
// stays within its `bound`, along any path and after rounding, no pair that has a gap closes it. Of the
// options it takes `scope`, `skip_ring`, `skip_at_rest` and `f64_only`.
pliant_status pliant_scene_clearances(struct pliant_scene scene,
                                      double limit,
                                      const struct pliant_surface_options *options,
                                      struct pliant_results *results);

// Copies `count` clearances, from the one numbered `first` on, into `records`.
pliant_status pliant_read_clearances(struct pliant_results results,
                                     size_t first,
                                     size_t count,
                                     struct pliant_clearance *records,
                                     size_t record_size);

// Finds, per vertex of the scene as `pliant_scene_first_vertex` counts them, the time of the earliest of
// `pliant_scene_impacts` that it is a corner of, or infinity.
pliant_status pliant_scene_impact_times(struct pliant_scene scene,
                                        double separation,
                                        const struct pliant_surface_options *options,
                                        struct pliant_results *results);

// Copies `count` times, from the one numbered `first` on, into `times`.
pliant_status pliant_read_times(struct pliant_results results,
                                size_t first,
                                size_t count,
                                double *times);

// Fills `options`, which has `size` bytes, with the defaults.
pliant_status pliant_surface_options_init(struct pliant_surface_options *options, size_t size);

// Finds the pairs within `distance` plus their thicknesses that share no vertex index, ordered by kind and
// then as intersections are. None within reach is missed, and none is beyond it by more than 2^-43 of
// the greatest difference in one coordinate between its two primitives.
pliant_status pliant_scene_proximities(struct pliant_scene scene,
                                       double distance,
                                       const struct pliant_surface_options *options,
                                       struct pliant_results *results);

// Copies `count` proximities, from the one numbered `first` on, into `records`.
pliant_status pliant_read_proximities(struct pliant_results results,
                                      size_t first,
                                      size_t count,
                                      struct pliant_proximity *records,
                                      size_t record_size);

// Finds the pairs that come within `separation` plus their thicknesses during the step, both ends
// included, ordered as proximities are. Where that sum is zero the answer is exact; otherwise a pair that
// passes within 1.001 times it may count.
pliant_status pliant_scene_impacts(struct pliant_scene scene,
                                   double separation,
                                   const struct pliant_surface_options *options,
                                   struct pliant_results *results);

// Writes whether `pliant_scene_impacts` would find any. It stops at the first, which need not be the earliest.
pliant_status pliant_scene_any_impact(struct pliant_scene scene,
                                      double separation,
                                      const struct pliant_surface_options *options,
                                      pliant_bool *found);

// Copies `count` impacts, from the one numbered `first` on, into `records`.
pliant_status pliant_read_impacts(struct pliant_results results,
                                  size_t first,
                                  size_t count,
                                  struct pliant_impact *records,
                                  size_t record_size);

// Writes the counters of the scene's latest proximities or impacts.
pliant_status pliant_scene_counters(struct pliant_scene scene,
                                    struct pliant_counters *counters,
                                    size_t record_size);

// Fills `options`, which has `size` bytes, with the defaults.
pliant_status pliant_volume_options_init(struct pliant_volume_options *options, size_t size);

// Finds by how much solids and closed shells overlap each other and themselves, ordered by the two
// bodies. The volumes are sampled, and those that come to zero are left out.
pliant_status pliant_scene_volumes(struct pliant_scene scene,
                                   const struct pliant_volume_options *options,
                                   struct pliant_results *results);

// Measures one region of `a` and `b`, whatever their filters say, and always gives one volume. For a
// region of one surface, give `a` twice.
pliant_status pliant_scene_region(struct pliant_scene scene,
                                  pliant_region region,
                                  struct pliant_body a,
                                  struct pliant_body b,
                                  const struct pliant_volume_options *options,
                                  struct pliant_results *results);

// Copies `count` volumes, from the one numbered `first` on, into `records`.
pliant_status pliant_read_volumes(struct pliant_results results,
                                  size_t first,
                                  size_t count,
                                  struct pliant_volume *records,
                                  size_t record_size);

// Copies `count` spans of the volume numbered `volume`, from the one numbered `first` on, into `records`.
pliant_status pliant_read_spans(struct pliant_results results,
                                size_t volume,
                                size_t first,
                                size_t count,
                                struct pliant_span *records,
                                size_t record_size);

// Writes 1 or 0 for each of `points`: whether it is inside the closed surface of `body`, going by the
// nearest ray. Near the surface that is often wrong; `pliant_scene_contains` is exact.
pliant_status pliant_scene_inside(struct pliant_scene scene,
                                  struct pliant_body body,
                                  struct pliant_positions points,
                                  const struct pliant_volume_options *options,
                                  uint8_t *inside);

// Frees results. Null does nothing.
pliant_status pliant_results_destroy(struct pliant_results results);

// Fills `options`, which has `size` bytes, with the defaults.
pliant_status pliant_scene_options_init(struct pliant_scene_options *options, size_t size);

// Makes an empty scene, which lasts until `pliant_scene_destroy`.
pliant_status pliant_scene_create(const struct pliant_scene_options *options,
                                  struct pliant_scene *scene);

// Replaces all of a scene's options.
pliant_status pliant_scene_configure(struct pliant_scene scene,
                                     const struct pliant_scene_options *options);

// Writes the bytes that a scene holds: its bodies, its indexes, its room for queries, and its results that
// are not destroyed. Threads, a GPU, a few kilobytes, and the copies in which one call's arguments and
// picks are converted are not counted.
pliant_status pliant_scene_memory(struct pliant_scene scene,
                                  size_t *bytes);

// Frees a scene and its bodies. Its results stay until they are destroyed. Null does nothing.
pliant_status pliant_scene_destroy(struct pliant_scene scene);

// Ends one query with `PLIANT_ERROR_CANCELLED`: the one that is running, or else the next.
pliant_status pliant_scene_cancel(struct pliant_scene scene);

// Writes a body's settings.
pliant_status pliant_scene_settings(struct pliant_scene scene,
                                    struct pliant_body body,
                                    struct pliant_body_settings *settings,
                                    size_t record_size);

// Gives all of a body's vertices this radius, in place of any of their own.
pliant_status pliant_scene_set_thickness(struct pliant_scene scene,
                                         struct pliant_body body,
                                         double thickness);

// Sets a body's group and mask.
pliant_status pliant_scene_set_filter(struct pliant_scene scene,
                                      struct pliant_body body,
                                      uint32_t group,
                                      uint32_t mask);

// Puts a body in `world`, or without `has_world` in none.
pliant_status pliant_scene_set_world(struct pliant_scene scene,
                                     struct pliant_body body,
                                     pliant_bool has_world,
                                     uint32_t world);

// Sets whether a body is static.
pliant_status pliant_scene_set_static(struct pliant_scene scene,
                                      struct pliant_body body,
                                      pliant_bool is_static);

// Sets whether a body collides with itself.
pliant_status pliant_scene_set_self_collision(struct pliant_scene scene,
                                              struct pliant_body body,
                                              pliant_bool self_collision);

// Sets whether a shell, which then has to be closed, counts as solid in penetrations.
pliant_status pliant_scene_set_filled(struct pliant_scene scene,
                                      struct pliant_body body,
                                      pliant_bool filled);

// What the latest call that failed on this thread had wrong, in UTF-8, naming the body and element.
//
// It is never null, and lasts until the thread's next failure or its end.
const char *pliant_error_message(void);

// A matrix of doubles. The strides are 4 and 1 for one that is stored row by row, and 1 and 4 for
// a 4 x 4 one that is stored column by column, as in Eigen, glm and OpenGL.
struct pliant_transform pliant_transform_f64(const double *entries,
                                             size_t row_stride,
                                             size_t column_stride);

// A matrix of floats.
struct pliant_transform pliant_transform_f32(const float *entries,
                                             size_t row_stride,
                                             size_t column_stride);

// Places a body: its vertices, as they were last given, are where `transform` puts them. All results are
// bit for bit those of setting its positions to what `pliant_transform_apply` gives.
//
// A large body's vertices and index are left as they are, and a query transforms only the part that is
// near other bodies. For that, make it static or turn its self-collision off.
pliant_status pliant_scene_set_transform(struct pliant_scene scene,
                                         struct pliant_body body,
                                         struct pliant_transform transform);

// Places a body by `start` at the start of the step and by `end` at its end. Each vertex moves in
// a straight line between the two, not along an arc.
pliant_status pliant_scene_set_transform_step(struct pliant_scene scene,
                                              struct pliant_body body,
                                              struct pliant_transform start,
                                              struct pliant_transform end);

// Writes where `transform` puts `point` (3 doubles) to `placed` (3), whatever the host's compiler
// would make of the formula.
pliant_status pliant_transform_apply(struct pliant_transform transform,
                                     const double *point,
                                     double *placed);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PLIANT_H */
