# pliant::static and pliant::shared, both made from the archive that cargo builds.

option(PLIANT_GPU "Volumes on the GPU, through wgpu" OFF)
option(PLIANT_INSTALL "Install Pliant with the project" ${PROJECT_IS_TOP_LEVEL})
set(PLIANT_RUST_TARGET "" CACHE STRING "Rust's target triple, where it does not follow from the C compiler")
set(PLIANT_CARGO_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
find_program(PLIANT_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
if(NOT PLIANT_CARGO)
    message(FATAL_ERROR "Pliant needs Rust 1.94 or later, and cargo was not found: set PLIANT_CARGO")
endif()
execute_process(COMMAND "${PLIANT_CARGO}" --version --verbose WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    OUTPUT_VARIABLE about ERROR_VARIABLE about)
if(NOT about MATCHES "host: ([^\r\n]+)")
    message(FATAL_ERROR "${PLIANT_CARGO} does not run:\n${about}")
endif()
set(host "${CMAKE_MATCH_1}")
include(cmake/rust-targets.cmake)
pliant_rust_targets(triples "${host}")
message(STATUS "Pliant's Rust target: ${triples}")
include(GNUInstallDirs)

# What Rust's standard library and wgpu need of the system.
if(WIN32)
    set(system kernel32 ntdll userenv ws2_32 dbghelp)
elseif(APPLE AND PLIANT_GPU)
    set(system CoreFoundation CoreGraphics Foundation Metal QuartzCore)
    list(TRANSFORM system PREPEND "-framework ")
    list(APPEND system objc)
elseif(APPLE)
    set(system "")
elseif(ANDROID)
    set(system dl m)
else()
    set(system pthread dl m)
endif()

if(triples MATCHES "-msvc$")
    set(name pliant_ffi.lib)
else()
    set(name libpliant_ffi.a)
endif()
if(triples STREQUAL host AND NOT PLIANT_RUST_TARGET)
    set(targets "")
    set(archives "${PLIANT_CARGO_DIRECTORY}/release/${name}")
else()
    list(TRANSFORM triples PREPEND "--target=" OUTPUT_VARIABLE targets)
    list(TRANSFORM triples PREPEND "${PLIANT_CARGO_DIRECTORY}/" OUTPUT_VARIABLE archives)
    list(TRANSFORM archives APPEND "/release/${name}")
endif()
# Always optimised, as a debug build of the host has no use for a slow Pliant.
add_custom_target(pliant_cargo
    COMMAND "${PLIANT_CARGO}" rustc --locked --release --package pliant-ffi --crate-type staticlib
        --target-dir "${PLIANT_CARGO_DIRECTORY}" ${targets} "$<$<BOOL:${PLIANT_GPU}>:--features=gpu>"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" BYPRODUCTS ${archives}
    COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/pliant.h)
file(STRINGS include/pliant.h functions REGEX "^[a-z][a-z_0-9 ]* [*]?pliant_[a-z_0-9]+[(]")
list(TRANSFORM functions REPLACE "^[^(]*(pliant_[a-z_0-9]+)[(].*" "\\1")
list(FILTER functions INCLUDE REGEX "^pliant_")

# The static library. With ELF it is one object in which only `pliant_*` is global, so that it links
# beside other libraries written in Rust.
if(triples MATCHES "-msvc$")
    # `pliant.lib` is the DLL's import library.
    set(static "${CMAKE_CURRENT_BINARY_DIR}/pliant_static.lib")
else()
    set(static "${CMAKE_CURRENT_BINARY_DIR}/libpliant.a")
endif()
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    # Older versions of lld lack a flag that keeps the exception tables of other libraries whole.
    set(linker "${CMAKE_LINKER}")
    execute_process(COMMAND "${linker}" --help OUTPUT_VARIABLE help ERROR_QUIET)
    if(NOT help MATCHES "force-group-allocation")
        find_program(PLIANT_GNU_LINKER ld.bfd REQUIRED)
        set(linker "${PLIANT_GNU_LINKER}")
    endif()
    # The one linker serves both sizes of x86, and cannot tell from an archive which is meant.
    if(triples MATCHES "^i.86-.*linux")
        list(APPEND linker -m elf_i386)
    elseif(triples MATCHES "^x86_64-.*linux-(gnu|musl)$")
        list(APPEND linker -m elf_x86_64)
    endif()
    list(TRANSFORM functions PREPEND "--undefined=" OUTPUT_VARIABLE roots)
    # The linker keeps the imports of the code that it drops, and weak ones would become required.
    set(leftovers * !pliant_* !_R* !_ZN*)
    list(TRANSFORM leftovers PREPEND "--strip-unneeded-symbol=")
    add_custom_command(OUTPUT "${static}" DEPENDS pliant_cargo ${archives}
        COMMAND ${linker} -r --gc-sections --force-group-allocation --strip-debug ${roots}
            -o pliant.o ${archives}
        COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=pliant_* ${leftovers}
            --remove-section=.llvmbc --remove-section=.llvmcmd pliant.o
        COMMAND "${CMAKE_AR}" rcs "${static}" pliant.o VERBATIM)
elseif(triples MATCHES ";")
    find_program(PLIANT_LIPO lipo REQUIRED)
    add_custom_command(OUTPUT "${static}" DEPENDS pliant_cargo ${archives}
        COMMAND "${PLIANT_LIPO}" -create ${archives} -output "${static}" VERBATIM)
else()
    add_custom_command(OUTPUT "${static}" DEPENDS pliant_cargo ${archives}
        COMMAND "${CMAKE_COMMAND}" -E copy ${archives} "${static}" VERBATIM)
endif()
add_custom_target(pliant_archive ALL DEPENDS "${static}")

add_library(pliant_static INTERFACE)
add_dependencies(pliant_static pliant_archive)
cmake_path(GET static FILENAME installed)
cmake_path(APPEND CMAKE_INSTALL_LIBDIR "${installed}" OUTPUT_VARIABLE installed)
if(NOT IS_ABSOLUTE "${installed}")
    set(installed "$<INSTALL_PREFIX>/${installed}")
endif()
target_link_libraries(pliant_static INTERFACE
    "$<BUILD_INTERFACE:${static}>" "$<INSTALL_INTERFACE:${installed}>" ${system})

# The shared library. The ABI only grows, so its SONAME stays.
file(CONFIGURE OUTPUT shared.c CONTENT "typedef int all_code_is_in_the_archive;\n")
add_library(pliant_shared SHARED "${CMAKE_CURRENT_BINARY_DIR}/shared.c")
add_dependencies(pliant_shared pliant_archive)
target_link_libraries(pliant_shared PRIVATE "${static}" ${system})
set_target_properties(pliant_shared PROPERTIES OUTPUT_NAME pliant SOVERSION 1)
if(WIN32)
    list(JOIN functions "\n" lines)
    file(CONFIGURE OUTPUT pliant.def CONTENT "EXPORTS\n${lines}\n")
    target_sources(pliant_shared PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/pliant.def")
    if(MINGW)
        # Else it would need the DLLs of the compiler's unwinder and threads beside it.
        target_link_options(pliant_shared PRIVATE -static)
    endif()
elseif(APPLE)
    list(TRANSFORM functions PREPEND "LINKER:-u,_" OUTPUT_VARIABLE roots)
    target_link_options(pliant_shared PRIVATE ${roots} "LINKER:-exported_symbol,_pliant_*")
else()
    # The threads of the shared pool never end, so their code must stay loaded.
    file(CONFIGURE OUTPUT pliant.map CONTENT "{ global: pliant_*; local: *; };\n")
    target_link_options(pliant_shared PRIVATE "LINKER:--undefined=pliant_version" "LINKER:-z,nodelete"
        "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/pliant.map")
endif()

foreach(kind static shared)
    target_include_directories(pliant_${kind} INTERFACE
        "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
        "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
    set_target_properties(pliant_${kind} PROPERTIES EXPORT_NAME ${kind})
    add_library(pliant::${kind} ALIAS pliant_${kind})
endforeach()

if(PLIANT_INSTALL)
    include(cmake/install.cmake)
endif()
