/* A `libvulkan.so.1` that forwards to the real one, at the path LOADER, and adds a driver's faults.
 *
 * Each setting is a file that holds a number, in the directory $PLIANT_FAKE_DRIVER; see driver.rs.
 * It serves one device at a time. The few types that it needs are declared here, so that it builds
 * without Vulkan's headers. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OUT_OF_DEVICE_MEMORY = -2, DEVICE_LOST = -4 };

typedef void (*Function)(void);

/* The first fields of the Vulkan structs of the same names. */
typedef struct {
    uint32_t type;
    const void *next;
    uint32_t flags;
    uint64_t size;
} BufferCreateInfo;

typedef struct {
    uint32_t type;
    const void *next;
    uint32_t flags, image_type, format, width, height;
} ImageCreateInfo;

typedef struct {
    uint32_t image_1d, image_2d, image_3d, image_cube, image_layers, others[6];
    uint64_t granularity, sparse_space;
    uint32_t descriptor_sets, stage_samplers, stage_uniform_buffers, stage_storage_buffers;
} PhysicalDeviceLimits;

typedef struct {
    uint32_t ids[5];
    char name[256], cache_uuid[16];
    PhysicalDeviceLimits limits;
} PhysicalDeviceProperties;

/* This one is whole, as it comes in arrays. */
typedef struct {
    uint32_t type;
    const void *next;
    uint32_t wait_count;
    const void *waits, *stages;
    uint32_t command_buffer_count;
    const void *command_buffers;
    uint32_t signal_count;
    const void *signals;
} SubmitInfo;

static void *instance, *device;
static bool lost;
/* The submissions and checks of fences that `device` has had since "lost_at_call" was set. */
static uint64_t calls;

static uint64_t setting(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", getenv("PLIANT_FAKE_DRIVER"), name);
    FILE *file = fopen(path, "r");
    if (!file) return UINT64_MAX;
    unsigned long long value;
    if (fscanf(file, "%llu", &value) != 1) abort();
    fclose(file);
    return value;
}

static Function real_instance_function(void *own, const char *name) {
    static Function (*get)(void *, const char *);
    if (!get) get = dlsym(dlopen(LOADER, RTLD_NOW), "vkGetInstanceProcAddr");
    return get(own, name);
}

static Function real_device_function(void *own, const char *name) {
    Function get = real_instance_function(instance, "vkGetDeviceProcAddr");
    return ((Function(*)(void *, const char *))get)(own, name);
}

/* The function that the one of this name stands in for. */
#define REAL(name) ((__typeof__(&name))real_instance_function(instance, "vk" #name))

static int DeviceWaitIdle(void *own) {
    int result = REAL(DeviceWaitIdle)(own);
    return lost ? DEVICE_LOST : result;
}

static int QueueWaitIdle(void *queue) {
    int result = REAL(QueueWaitIdle)(queue);
    return lost ? DEVICE_LOST : result;
}

/* A lost device's buffers may be freed at once, so the real one has to finish with them first. */
static void lose(void) {
    DeviceWaitIdle(device);
    lost = true;
}

static bool is_lost_at_this_call(void) {
    uint64_t last = setting("lost_at_call");
    calls = last == UINT64_MAX ? 0 : calls + 1;
    if (calls >= last) lose();
    return lost;
}

static int QueueSubmit(void *queue, uint32_t count, const SubmitInfo *submits, uint64_t fence) {
    uint64_t command_buffers = 0;
    for (uint32_t i = 0; i < count; i++) command_buffers += submits[i].command_buffer_count;
    if (command_buffers > setting("max_command_buffers")) lose();
    return is_lost_at_this_call() ? DEVICE_LOST : REAL(QueueSubmit)(queue, count, submits, fence);
}

static int WaitSemaphores(void *own, const void *info, uint64_t timeout) {
    return is_lost_at_this_call() ? DEVICE_LOST : REAL(WaitSemaphores)(own, info, timeout);
}

static int GetSemaphoreCounterValue(void *own, uint64_t semaphore, uint64_t *value) {
    if (is_lost_at_this_call()) return DEVICE_LOST;
    return REAL(GetSemaphoreCounterValue)(own, semaphore, value);
}

static int CreateBuffer(void *own, const BufferCreateInfo *info, const void *allocator, void *out) {
    if (info->size > setting("max_buffer_bytes")) return OUT_OF_DEVICE_MEMORY;
    return REAL(CreateBuffer)(own, info, allocator, out);
}

static int CreateImage(void *own, const ImageCreateInfo *info, const void *allocator, void *out) {
    if ((uint64_t)info->width * info->height > setting("max_texels")) return OUT_OF_DEVICE_MEMORY;
    return REAL(CreateImage)(own, info, allocator, out);
}

static int CreateDevice(void *adapter, const void *info, const void *allocator, void **out) {
    int result = REAL(CreateDevice)(adapter, info, allocator, out);
    device = *out;
    lost = false;
    calls = 0;
    return result;
}

static void lower(uint32_t *limit, const char *name) {
    if (setting(name) < *limit) *limit = (uint32_t)setting(name);
}

static void GetPhysicalDeviceProperties(void *adapter, PhysicalDeviceProperties *out) {
    REAL(GetPhysicalDeviceProperties)(adapter, out);
    lower(&out->limits.image_2d, "max_2d_width");
    lower(&out->limits.image_3d, "max_3d_width");
    lower(&out->limits.stage_storage_buffers, "max_storage_buffers");
}

static Function GetDeviceProcAddr(void *own, const char *name);

static Function replace(const char *name, Function real) {
#define REPLACE(function) \
    if (real && !strcmp(name, "vk" #function)) return (Function)function
    REPLACE(CreateBuffer);
    REPLACE(CreateDevice);
    REPLACE(CreateImage);
    REPLACE(DeviceWaitIdle);
    REPLACE(GetDeviceProcAddr);
    REPLACE(GetPhysicalDeviceProperties);
    REPLACE(GetSemaphoreCounterValue);
    REPLACE(QueueSubmit);
    REPLACE(QueueWaitIdle);
    REPLACE(WaitSemaphores);
    return real;
}

static Function GetDeviceProcAddr(void *own, const char *name) {
    return replace(name, real_device_function(own, name));
}

Function vkGetInstanceProcAddr(void *own, const char *name) {
    if (own) instance = own;
    return replace(name, real_instance_function(own, name));
}
