# The contacts of two samples, with their depths, must be bit for bit those found on x86-64 Linux.
execute_process(COMMAND ${EMULATOR} "${PROGRAM}" ${THREADS} ring.mesh bar.mesh
    OUTPUT_VARIABLE contacts COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\r" "" contacts "${contacts}")
string(SHA256 hash "${contacts}")
if(NOT hash STREQUAL "8b4d12c86dfd5507f83c16f31b6c93a48fed7851a3728a3d19c9ca56e14be8b8")
    message(FATAL_ERROR "These contacts have the hash ${hash}:\n${contacts}")
endif()
