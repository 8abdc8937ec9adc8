# The examples, on an installed Pliant. This folder can be copied to start a project.
cmake_minimum_required(VERSION 3.21)
project(pliant_examples LANGUAGES C CXX)

find_package(pliant REQUIRED)
find_package(Threads REQUIRED)

add_executable(contacts contacts.c)
set_target_properties(contacts PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(contacts PRIVATE pliant::shared Threads::Threads)
if(WIN32)
    # Windows looks for a DLL in the folder of the programs.
    add_custom_command(TARGET contacts POST_BUILD VERBATIM COMMAND "${CMAKE_COMMAND}" -E copy_if_different
        "$<TARGET_FILE:pliant::shared>" "$<TARGET_FILE_DIR:contacts>")
endif()

add_executable(soft_bodies soft_bodies.cpp)
set_target_properties(soft_bodies PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_link_libraries(soft_bodies PRIVATE pliant::static Threads::Threads)

add_executable(cloth cloth.cpp)
set_target_properties(cloth PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_link_libraries(cloth PRIVATE pliant::shared)
