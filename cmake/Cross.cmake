# The toolchain file of packaging/cross, which sets HOLDFAST_TARGET and HOLDFAST_SYSROOT.

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES HOLDFAST_TARGET HOLDFAST_SYSROOT)
set(CMAKE_FIND_ROOT_PATH "${HOLDFAST_SYSROOT}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_SYSTEM_PROCESSOR aarch64)

if(HOLDFAST_TARGET STREQUAL "linux-arm64")
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
  set(CMAKE_SYSROOT "${HOLDFAST_SYSROOT}")
else()
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_C_COMPILER zig cc -target ${CMAKE_SYSTEM_PROCESSOR}-macos.12.0)
  set(CMAKE_C_FLAGS_INIT "-g0 -fno-sanitize=undefined")
  set(CMAKE_C_ARCHIVE_CREATE "zig ar --format=darwin qcs <TARGET> <OBJECTS>")
  set(CMAKE_C_ARCHIVE_APPEND "zig ar --format=darwin qs <TARGET> <OBJECTS>")
  set(CMAKE_C_ARCHIVE_FINISH "")
  # CMake insists on one, though nothing here links a shared library.
  set(CMAKE_INSTALL_NAME_TOOL false)
endif()
