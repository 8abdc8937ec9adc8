// Embree 3 or 4 as a contender: single rays on a tree of "medium" or "high" quality. The three frames are
// the vertices, the rays' origins and their directions. A pair is a ray and the triangle that it hits first.
#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <cmath>

#include "serve.hpp"

int main() {
    const Work work = read_work();
    std::array<std::vector<std::array<float, 3>>, 3> rounded;
    for (int at = 0; at < 3; ++at) {
        for (auto [x, y, z] : work.frames[at]) rounded[at].push_back({float(x), float(y), float(z)});
    }
    const RTCDevice device = rtcNewDevice("threads=1");
    const RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, work.setup == "high" ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM);
    const RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    const auto fill = [&](RTCBufferType type, RTCFormat format, const auto& all) {
        void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof all[0], all.size());
        std::copy(all.begin(), all.end(), static_cast<std::decay_t<decltype(all[0])>*>(buffer));
    };
    fill(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, rounded[0]);
    fill(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, work.triangles);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcCommitScene(scene);
    serve([&](std::size_t, Pairs& pairs) {
        for (unsigned ray = 0; ray < rounded[1].size(); ++ray) {
            const auto &origin = rounded[1][ray], &way = rounded[2][ray];
            RTCRayHit query;
            query.ray = {origin[0], origin[1], origin[2], 0, way[0], way[1], way[2], 0, INFINITY, ~0u, 0, 0};
            query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
            rtcIntersect1(scene, &query);
#else
            RTCIntersectContext context;
            rtcInitIntersectContext(&context);
            rtcIntersect1(scene, &context, &query);
#endif
            if (query.hit.geomID != RTC_INVALID_GEOMETRY_ID) pairs.emplace_back(ray, query.hit.primID);
        }
    });
}
