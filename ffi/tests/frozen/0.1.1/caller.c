// A program that uses all that version 0.1.1 added. Built with that version's header, which lies beside
// it, it must pass unchanged with every later library.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "pliant.h"

#define REQUIRE(holds) ((holds) ? (void)0 : fail(__LINE__))
#define OK(call) REQUIRE((call) == PLIANT_OK)
// Requires `results` to have `total` records, reads the one numbered `at`, and frees them.
#define TAKE(read, total, at, record)                                                 \
    (REQUIRE(results.count == total), OK(read(results, at, 1, &record, sizeof record)), \
     OK(pliant_results_destroy(results)))

static void fail(int line) {
    fprintf(stderr, "line %d failed; the latest error is \"%s\"\n", line, pliant_error_message());
    exit(1);
}

// Rounded values may change in their last bits, and times of impact are a little early.
static int is_near(double found, double wanted) { return found - wanted < 1e-5 && wanted - found < 1e-5; }

// A tet, and its faces wound outward. Its first three corners are also a floor.
static const double corners[] = {0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 4};
static const uint32_t indices[] = {0, 1, 2, 3}, faces[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

static pliant_scene scene;
static pliant_results results;
static pliant_surface_options defaults;

// Starts over with an empty scene.
static void start(uint64_t memory_cap) {
    pliant_scene_options options;
    OK(pliant_scene_destroy(scene));
    OK(pliant_scene_options_init(&options, sizeof options));
    options.threads = 1;
    options.memory_cap = memory_cap;
    OK(pliant_scene_create(&options, &scene));
}

static pliant_body_options describe(pliant_body_kind kind, const double* points, size_t point_count,
                                    const uint32_t* elements, size_t element_count) {
    pliant_body_options options;
    OK(pliant_body_options_init(&options, sizeof options));
    options.kind = kind;
    options.positions = pliant_f64(points, point_count, 0);
    options.elements = elements;
    options.element_count = element_count;
    return options;
}

static pliant_body add(pliant_body_options options) {
    pliant_body body;
    OK(pliant_scene_add(scene, &options, &body));
    return body;
}

static pliant_body add_floor(void) { return add(describe(PLIANT_BODY_SHELL, corners, 3, indices, 1)); }

static pliant_body add_particle(double x, double y, double z) {
    const double point[] = {x, y, z};
    return add(describe(PLIANT_BODY_PARTICLES, point, 1, NULL, 0));
}

// The number of `results`, which are freed.
static size_t count(void) {
    OK(pliant_results_destroy(results));
    return results.count;
}

static void penetrations_and_constraints(void) {
    pliant_results rows;
    pliant_penetration found;
    pliant_constraint row;
    uint32_t first, vertices[4];
    double weights[4], normal[3], thickness, gap;
    start(0);
    add_floor();
    const pliant_body ball = add_particle(1, 1, 0.25);
    OK(pliant_scene_set_thickness(scene, ball, 0.5));
    OK(pliant_scene_penetrations(scene, NULL, &results));
    OK(pliant_scene_constraints(scene, results, &rows));
    TAKE(pliant_read_penetrations, 1, 0, found);
    REQUIRE(found.kind == PLIANT_PAIR_VERTEX_FACE && found.body_a.index == 1 && found.body_b.index == 0);
    REQUIRE(found.vertices[3] == 2 && is_near(found.weights[1], 0.5));
    REQUIRE(is_near(found.depth, 0.25) && is_near(found.normal[2], 1));

    results = rows;
    OK(pliant_scene_first_vertex(scene, ball, &first));
    OK(pliant_read_constraint_fields(results, 0, 1, vertices, weights, normal, &thickness, &gap));
    TAKE(pliant_read_constraints, 1, 0, row);
    REQUIRE(first == 3 && row.vertices[0] == 3 && is_near(row.weights[1], -0.5) && is_near(row.normal[2], 1));
    REQUIRE(row.thickness == 0.5 && is_near(row.gap, -0.25) && thickness == 0.5 && gap == row.gap);
    REQUIRE(vertices[0] == 3 && weights[1] == row.weights[1] && normal[2] == row.normal[2]);
}

static void clearances_and_options(void) {
    pliant_clearance room;
    pliant_surface_options options = defaults;
    start(0);
    add_floor();
    const pliant_body drop = add_particle(1, 1, 1);
    OK(pliant_scene_clearances(scene, 2, NULL, &results));
    TAKE(pliant_read_clearances, 4, 3, room);
    REQUIRE(room.body.index == 1 && room.vertex == 0 && is_near(room.clearance, 1));
    REQUIRE(room.bound > 0.49 && room.bound < 0.5);

    // Rounding to `float` could close this gap.
    const double low[] = {1, 1, 1e-9};
    OK(pliant_scene_set_positions(scene, drop, pliant_f64(low, 1, 0)));
    for (options.f64_only = 0; options.f64_only < 2; options.f64_only++) {
        OK(pliant_scene_clearances(scene, 2, &options, &results));
        TAKE(pliant_read_clearances, 4, 3, room);
        REQUIRE(options.f64_only ? room.bound > 0 : room.bound == 0);
    }

    // The first and last segments are 1 apart.
    const double line[] = {0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0};
    const uint32_t segments[] = {0, 1, 1, 2, 2, 3};
    start(0);
    add(describe(PLIANT_BODY_STRAND, line, 4, segments, 3));
    options = defaults;
    options.rest_distance = 1.5;
    for (options.skip_at_rest = 0; options.skip_at_rest < 2; options.skip_at_rest++) {
        OK(pliant_scene_proximities(scene, 2, &options, &results));
        REQUIRE(count() == (options.skip_at_rest ? 0 : 1));
    }

    // Three faces are nearest to the particle at their common corner.
    pliant_proximity pair;
    pliant_body_options shell = describe(PLIANT_BODY_SHELL, corners, 4, faces, 4);
    shell.self_collision = 0;
    start(0);
    add(shell);
    add_particle(-3, -4, 0);
    options = defaults;
    options.reduce = 1;
    OK(pliant_scene_proximities(scene, 6, &options, &results));
    TAKE(pliant_read_proximities, 1, 0, pair);
    REQUIRE(pair.kind == PLIANT_PAIR_VERTEX_VERTEX && is_near(pair.distance, 5));
}

static void worlds_and_their_impacts(void) {
    const double high[] = {1, 1, 2, 1, 1, 3}, from[] = {1, 1, 1, 1, 1, 1}, to[] = {1, 1, -1, 1, 1, -3};
    const double above[] = {1, 1, 9};
    pliant_bool any;
    pliant_body_options slow = describe(PLIANT_BODY_PARTICLES, from, 1, NULL, 0);
    slow.has_world = 1;
    slow.world = 1;
    start(0);
    add_floor();
    pliant_body drops[2];
    drops[0] = add(slow);
    drops[1] = add_particle(1, 1, 1);
    OK(pliant_scene_set_world(scene, drops[1], 1, 2));
    OK(pliant_scene_set_many_positions(scene, drops, 2, pliant_f64(high, 2, 0)));
    OK(pliant_scene_any_impact(scene, 0, NULL, &any));
    REQUIRE(!any);

    pliant_surface_point nearest;
    pliant_pick_options world;
    OK(pliant_pick_options_init(&world, sizeof world));
    world.has_world = 1;
    world.world = 1;
    OK(pliant_scene_start_picking(scene, &world));
    OK(pliant_pick_nearest(scene, pliant_f64(above, 1, 0), 9, &nearest, sizeof nearest));
    REQUIRE(nearest.body.index == 1 && is_near(nearest.distance, 7));

    double times[5];
    OK(pliant_scene_set_many_steps(scene, drops, 2, pliant_f64(from, 2, 0), pliant_f64(to, 2, 0)));
    OK(pliant_scene_any_impact(scene, 0, NULL, &any));
    OK(pliant_scene_impact_times(scene, 0, NULL, &results));
    OK(pliant_read_times(results, 0, 5, times));
    REQUIRE(any && count() == 5 && is_near(times[0], 0.25) && is_near(times[3], 0.5) && is_near(times[4], 0.25));

    pliant_results kept[4];
    pliant_impact impact;
    pliant_counters counters;
    pliant_candidate_options swept;
    pliant_surface_options options = defaults;
    OK(pliant_scene_counters(scene, &counters, sizeof counters));
    REQUIRE(counters.replayed == 0);
    OK(pliant_candidate_options_init(&swept, sizeof swept));
    swept.swept = 1;
    OK(pliant_scene_surface_candidates(scene, &swept, kept));
    REQUIRE(kept[PLIANT_PAIR_VERTEX_FACE].count == 2);
    options.kept = kept;
    options.kept_count = 4;
    options.earliest_per_world = 1;
    OK(pliant_scene_impacts(scene, 0, &options, &results));
    TAKE(pliant_read_impacts, 2, 1, impact);
    REQUIRE(impact.body_a.index == 2 && is_near(impact.time, 0.25));
    for (int kind = 0; kind < 4; kind++) OK(pliant_results_destroy(kept[kind]));
}

static void instances_and_transforms(void) {
    // Down by 8, row by row, and down by 12, column by column.
    const double rows[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -8}, point[] = {1, 2, 3};
    const float columns[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -12, 1};
    const pliant_transform from = pliant_transform_f64(rows, 4, 1), to = pliant_transform_f32(columns, 1, 4);
    double placed[3];
    REQUIRE(from.entries == rows && from.row_stride == 4 && from.column_stride == 1 && from.scalar != to.scalar);
    OK(pliant_transform_apply(to, point, placed));
    REQUIRE(placed[0] == 1 && placed[1] == 2 && placed[2] == -9);

    pliant_body twin;
    pliant_proximity pair;
    pliant_impact impact;
    start(0);
    add_floor();
    OK(pliant_scene_add_instance(scene, add_particle(1, 1, 9), &twin));
    OK(pliant_scene_set_transform(scene, twin, from));
    OK(pliant_scene_proximities(scene, 2, NULL, &results));
    TAKE(pliant_read_proximities, 1, 0, pair);
    REQUIRE(pair.body_a.index == 2 && is_near(pair.distance, 1));
    OK(pliant_scene_set_transform_step(scene, twin, from, to));
    OK(pliant_scene_impacts(scene, 0, NULL, &results));
    TAKE(pliant_read_impacts, 1, 0, impact);
    REQUIRE(is_near(impact.time, 0.25));
}

static void settings_and_memory(void) {
    static double dust[3 * 100000];
    size_t bytes;
    pliant_body refused;
    pliant_body_settings own;
    pliant_body_options options = describe(PLIANT_BODY_SHELL, corners, 4, faces, 4);
    options.filled = 1;
    start(1000000);
    const pliant_body shell = add(options);
    OK(pliant_scene_set_thickness(scene, shell, 0.5));
    OK(pliant_scene_set_filter(scene, shell, 2, 4));
    OK(pliant_scene_set_world(scene, shell, 1, 7));
    OK(pliant_scene_set_static(scene, shell, 1));
    OK(pliant_scene_set_self_collision(scene, shell, 0));
    OK(pliant_scene_settings(scene, shell, &own, sizeof own));
    REQUIRE(own.thickness == 0.5 && own.group == 2 && own.mask == 4 && own.has_world == 1 && own.world == 7);
    REQUIRE(own.is_static == 1 && own.self_collision == 0 && own.filled == 1);
    OK(pliant_scene_set_filled(scene, shell, 0));
    OK(pliant_scene_settings(scene, shell, &own, sizeof own));
    REQUIRE(own.filled == 0);

    options = describe(PLIANT_BODY_PARTICLES, dust, 100000, NULL, 0);
    REQUIRE(pliant_scene_add(scene, &options, &refused) == PLIANT_ERROR_OUT_OF_MEMORY);
    OK(pliant_scene_memory(scene, &bytes));
    REQUIRE(bytes > 0 && bytes <= 1000000);
}

static void contacts_and_curves(void) {
    const double tip[] = {1, 1, -1, 1, 1, 0.5}, plane[] = {-1, -1, 2, 9, -1, 2, -1, 9, 2};
    pliant_bool is_in, crosses;
    start(0);
    add(describe(PLIANT_BODY_SOLID, corners, 4, indices, 1));
    OK(pliant_scene_any_contact(scene, NULL, &is_in));
    OK(pliant_scene_any_intersection(scene, NULL, &crosses));
    REQUIRE(!is_in && !crosses);
    const pliant_body needle = add(describe(PLIANT_BODY_STRAND, tip, 2, indices, 1));
    OK(pliant_scene_any_contact(scene, NULL, &is_in));
    OK(pliant_scene_any_intersection(scene, NULL, &crosses));
    REQUIRE(is_in && crosses);

    pliant_contact contact;
    pliant_contact_options deep;
    OK(pliant_contact_options_init(&deep, sizeof deep));
    deep.depth = PLIANT_DEPTH_SMOOTHED;
    OK(pliant_scene_contacts(scene, &deep, &results));
    TAKE(pliant_read_contacts, 1, 0, contact);
    REQUIRE(contact.face == 3 && contact.depth > 0 && contact.normal[2] < 0);
    OK(pliant_scene_remove(scene, needle));

    // The plane cuts the tet in (0, 0, 2), (2, 0, 2) and (0, 2, 2).
    double points[9];
    pliant_curve curve;
    add(describe(PLIANT_BODY_SHELL, plane, 3, indices, 1));
    OK(pliant_scene_intersection_curves(scene, NULL, &results));
    OK(pliant_read_curve_points(results, 0, 0, 3, points));
    TAKE(pliant_read_curves, 1, 0, curve);
    REQUIRE(curve.body_a.index == 0 && curve.body_b.index == 1 && curve.point_count == 3 && curve.is_closed);
    for (int axis = 0; axis < 3; axis++)
        REQUIRE(is_near(points[axis] + points[3 + axis] + points[6 + axis], axis == 2 ? 6 : 2));
}

static void points_and_picks(void) {
    // In the tet, and under it.
    const double two[] = {1, 1, 0.25, 1, 1, -2}, up[] = {0, 0, 1, 0, 0, 1}, reaches[] = {1, 3};
    const pliant_positions points = pliant_f64(two, 2, 0);
    uint8_t inside[2];
    uint32_t bodies[2], elements[2], vertices[8];
    double numbers[2], weights[8], positions[6], distances[2], normals[6];
    start(0);
    const pliant_body solid = add(describe(PLIANT_BODY_SOLID, corners, 4, indices, 1));
    OK(pliant_scene_contains(scene, solid, points, inside));
    OK(pliant_scene_winding_numbers(scene, solid, points, 0.01, numbers));
    REQUIRE(inside[0] == 1 && inside[1] == 0 && numbers[0] == 1 && numbers[1] == 0);

    pliant_surface_fields fields;
    OK(pliant_surface_fields_init(&fields, sizeof fields));
    fields.distances = distances;
    fields.normals = normals;
    OK(pliant_scene_signed_distances(scene, solid, points, &fields));
    REQUIRE(is_near(distances[0], -0.25) && is_near(distances[1], 2) && is_near(normals[2], -1));

    // The first ray falls short, and the second meets the base, which is face 3.
    fields.bodies = bodies;
    fields.elements = elements;
    fields.vertices = vertices;
    fields.weights = weights;
    fields.positions = positions;
    OK(pliant_scene_start_picking(scene, NULL));
    OK(pliant_pick_rays_into(scene, points, pliant_f64(up, 2, 0), reaches, 2, &fields));
    REQUIRE(bodies[0] == UINT32_MAX && isinf(distances[0]) && bodies[1] == 0 && elements[1] == 3);
    REQUIRE(is_near(distances[1], 2) && is_near(positions[3], 1) && is_near(positions[5], 0));
    REQUIRE(vertices[3] + vertices[4] + vertices[5] == 3);
    for (int at = 3; at < 6; at++) REQUIRE(is_near(weights[at], vertices[at] == 0 ? 0.5 : 0.25));
    OK(pliant_pick_nearest_into(scene, points, 1, &fields));
    REQUIRE(elements[0] == 3 && is_near(distances[0], 0.25) && elements[1] == UINT32_MAX);

    pliant_tet_fields holders;
    OK(pliant_tet_fields_init(&holders, sizeof holders));
    holders.bodies = bodies;
    holders.tets = elements;
    holders.vertices = vertices;
    holders.weights = weights;
    OK(pliant_pick_tets_into(scene, points, &holders));
    REQUIRE(bodies[0] == 0 && elements[0] == 0 && vertices[3] == 3 && is_near(weights[3], 0.0625));
    REQUIRE(elements[1] == UINT32_MAX);
}

int main(void) {
    REQUIRE(pliant_version() >= PLIANT_VERSION);
    OK(pliant_surface_options_init(&defaults, sizeof defaults));
    penetrations_and_constraints();
    clearances_and_options();
    worlds_and_their_impacts();
    instances_and_transforms();
    settings_and_memory();
    contacts_and_curves();
    points_and_picks();
    OK(pliant_scene_destroy(scene));
    return 0;
}
