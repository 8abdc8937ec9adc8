// Prints the contacts of tet meshes in Medit files, as `pliant contacts --format csv` does.
//
//   contacts THREADS MESH...
//
// With THREADS above 1, Pliant runs on threads of this program's own.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

#include <pliant.h>

enum { MOST_THREADS = 64 };

static void require(int condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "error: %s\n", message);
        exit(2);
    }
}

static void check(pliant_status status) { require(status == PLIANT_OK, pliant_error_message()); }

typedef struct {
    pliant_worker worker;
    void *work;
} job;

#ifdef _WIN32
typedef HANDLE thread;
static DWORD WINAPI do_job(void *own) {
    ((job *)own)->worker(((job *)own)->work);
    return 0;
}
static int start(thread *own, job *shared) {
    return (*own = CreateThread(NULL, 0, do_job, shared, 0, NULL)) != NULL;
}
static void join(thread own) {
    WaitForSingleObject(own, INFINITE);
    CloseHandle(own);
}
#else
typedef pthread_t thread;
static void *do_job(void *own) {
    ((job *)own)->worker(((job *)own)->work);
    return NULL;
}
static int start(thread *own, job *shared) { return pthread_create(own, NULL, do_job, shared) == 0; }
static void join(thread own) { pthread_join(own, NULL); }
#endif

// A real host would hand these calls to a pool that keeps its threads.
static void run(void *stages, size_t count, pliant_worker worker, void *work) {
    thread threads[MOST_THREADS];
    job shared = {worker, work};
    for (size_t i = 0; i < count; i++) require(start(&threads[i], &shared), "cannot start a thread");
    for (size_t i = 0; i < count; i++) join(threads[i]);
    ++*(unsigned *)stages;
}

// Moves past `keyword`, and returns the count that follows it.
static size_t section(FILE *file, const char *keyword) {
    char word[32];
    size_t count = 0;
    while (fscanf(file, "%31s", word) == 1 && strcmp(word, keyword) != 0) continue;
    require(fscanf(file, "%zu", &count) == 1, "a mesh lacks its vertices or tets");
    return count;
}

static void add_mesh(pliant_scene scene, const char *path) {
    FILE *file = fopen(path, "r");
    require(file != NULL, "cannot open a mesh");

    // Pliant reads the positions from among our other fields.
    struct vertex { double xyz[3]; int label; } *vertices;
    const size_t vertex_count = section(file, "Vertices");
    require((vertices = calloc(vertex_count, sizeof *vertices)) != NULL, "out of memory");
    for (struct vertex *v = vertices; v < vertices + vertex_count; v++) {
        const int read = fscanf(file, "%lf %lf %lf %d", &v->xyz[0], &v->xyz[1], &v->xyz[2], &v->label);
        require(read == 4, "a vertex is cut short");
    }

    uint32_t *corners;
    const size_t tet_count = section(file, "Tetrahedra");
    require((corners = calloc(tet_count, 4 * sizeof *corners)) != NULL, "out of memory");
    for (size_t i = 0; i < 4 * tet_count; i++) {
        const int read = fscanf(file, i % 4 == 3 ? "%" SCNu32 " %*d" : "%" SCNu32, &corners[i]);
        require(read == 1, "a tet is cut short");
        corners[i]--;  // Medit counts from 1.
    }

    pliant_body_options options;
    pliant_body body;
    check(pliant_body_options_init(&options, sizeof options));
    options.positions = pliant_f64(vertices->xyz, vertex_count, sizeof *vertices);
    options.elements = corners;
    options.element_count = tet_count;
    check(pliant_scene_add(scene, &options, &body));

    free(corners);
    free(vertices);
    fclose(file);
}

int main(int count, char **arguments) {
    const int threads = count > 2 ? atoi(arguments[1]) : 0;
    require(threads >= 1 && threads <= MOST_THREADS, "usage: contacts THREADS MESH...");

    unsigned stages = 0;
    pliant_scene_options setup;
    pliant_scene scene;
    check(pliant_scene_options_init(&setup, sizeof setup));
    setup.threads = (uint32_t)threads;
    setup.run = run;
    setup.user = &stages;
    check(pliant_scene_create(&setup, &scene));
    for (int i = 2; i < count; i++) add_mesh(scene, arguments[i]);

    pliant_contact_options options;
    pliant_results results;
    check(pliant_contact_options_init(&options, sizeof options));
    options.depth = PLIANT_DEPTH_CONSISTENT;
    check(pliant_scene_contacts(scene, &options, &results));

    puts("body,vertex,other_body,tet,w0,w1,w2,w3,depth,nx,ny,nz");
    for (size_t i = 0; i < results.count; i++) {
        pliant_contact c;
        check(pliant_read_contacts(results, i, 1, &c, sizeof c));
        printf("%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%" PRIu32, c.body.index, c.vertex,
               c.other_body.index, c.tet);
        for (int k = 0; k < 4; k++) printf(",%.17g", c.weights[k]);
        printf(",%.17g,%.17g,%.17g,%.17g\n", c.depth, c.normal[0], c.normal[1], c.normal[2]);
    }
    fprintf(stderr, "%zu contacts; %u stages ran on our threads\n", results.count, stages);

    check(pliant_results_destroy(results));
    check(pliant_scene_destroy(scene));
    return 0;
}
