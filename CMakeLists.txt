# Here so that `FetchContent` and `add_subdirectory` find the C library.
cmake_minimum_required(VERSION 3.21)

file(STRINGS Cargo.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(pliant VERSION ${version} LANGUAGES C
    DESCRIPTION "Exact, deterministic collisions and self-collisions of deforming meshes")

add_subdirectory(ffi)
