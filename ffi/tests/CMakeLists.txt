# The C and C++ tests and the examples, on an installed Pliant, with any compiler. `.ci/c-tests` runs them.
cmake_minimum_required(VERSION 3.21)
project(pliant_tests LANGUAGES C CXX)
enable_testing()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/programs")
if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Werror)
endif()
if(WIN32)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
endif()
find_package(pliant REQUIRED)
find_package(Threads REQUIRED)
add_subdirectory(../examples examples)

function(add_program name source)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
endfunction()

add_program(host cpp/host.cpp pliant::static Threads::Threads)
if(PLIANT_GPU)
    target_compile_definitions(host PRIVATE WITH_GPU)
endif()
if(NOT MSVC)
    target_compile_options(host PRIVATE -ffast-math)
    # The x87 cannot flush to zero.
    if(CMAKE_SIZEOF_VOID_P EQUAL 4)
        target_compile_options(host PRIVATE -msse2 -mfpmath=sse)
    endif()
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_program(no_threads c/no_threads.c pliant::static)
endif()

file(GLOB_RECURSE callers RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS frozen/*.c frozen/*.cpp)
foreach(caller IN LISTS callers)
    string(MAKE_C_IDENTIFIER "${caller}" name)
    add_program(${name} "${caller}" pliant::shared Threads::Threads)
endforeach()

add_test(NAME soft_bodies COMMAND soft_bodies 3)
set_tests_properties(soft_bodies PROPERTIES PASS_REGULAR_EXPRESSION "jelly 2 rests at a height of 0[.]9")
add_test(NAME cloth COMMAND cloth)

foreach(threads 1 3)
    add_test(NAME golden_contacts_${threads}
        COMMAND "${CMAKE_COMMAND}" "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}" "-DPROGRAM=$<TARGET_FILE:contacts>"
            -DTHREADS=${threads} -P "${PROJECT_SOURCE_DIR}/cmake/golden.cmake"
        WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/../../samples")
endforeach()
