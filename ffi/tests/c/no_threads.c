// A host whose system refuses every thread.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <pliant.h>

#define REQUIRE(holds) ((holds) ? (void)0 : (printf("line %d: %s\n", __LINE__, pliant_error_message()), exit(1)))

// Enough for a query to be shared among threads.
enum { PARTICLES = 100000 };

// Stands in for the C library's.
int pthread_create(void *id, const void *options, void *(*start)(void *), void *user) {
    (void)id, (void)options, (void)start, (void)user;
    return EAGAIN;
}

int main(void) {
    pliant_scene scene;
    pliant_scene_options setup;
    REQUIRE(pliant_scene_options_init(&setup, sizeof setup) == PLIANT_OK);
    setup.threads = 3;
    REQUIRE(pliant_scene_create(&setup, &scene) == PLIANT_ERROR_SYSTEM);
    REQUIRE(strstr(pliant_error_message(), "cannot start 3 threads") != NULL);
    REQUIRE(pliant_scene_create(NULL, &scene) == PLIANT_OK);

    static const float corners[] = {-1, -1, -1, 9, 0, 0, 0, 9, 0, 0, 0, 9};
    static const uint32_t tet[] = {0, 1, 2, 3};
    static float dust[3 * PARTICLES];
    for (int i = 0; i < 3 * PARTICLES; i++) dust[i] = (float)(i % 997) / 997;
    pliant_body body;
    pliant_body_options solid, particles;
    REQUIRE(pliant_body_options_init(&solid, sizeof solid) == PLIANT_OK);
    particles = solid;
    solid.positions = pliant_f32(corners, 4, 0);
    solid.elements = tet;
    solid.element_count = 1;
    particles.positions = pliant_f32(dust, PARTICLES, 0);
    particles.kind = PLIANT_BODY_PARTICLES;
    REQUIRE(pliant_scene_add(scene, &solid, &body) == PLIANT_OK);
    REQUIRE(pliant_scene_add(scene, &particles, &body) == PLIANT_OK);

    pliant_results results;
    REQUIRE(pliant_scene_contacts(scene, NULL, &results) == PLIANT_OK && results.count == PARTICLES);
    REQUIRE(pliant_results_destroy(results) == PLIANT_OK && pliant_scene_destroy(scene) == PLIANT_OK);
    return 0;
}
