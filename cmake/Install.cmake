# What `make install` installs, in the components `programs` and `library`. The target `installable`
# builds the parts that `all` leaves out.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(cmake/Notices.cmake)

# Only the API is exported, so that the library's tree-sitter cannot clash with a program's own.
add_library(shared_library SHARED EXCLUDE_FROM_ALL src/api/api.c)
set_target_properties(shared_library PROPERTIES OUTPUT_NAME holdfast EXPORT_NAME holdfast
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(shared_library
  PRIVATE $<TARGET_PROPERTY:libholdfast,INCLUDE_DIRECTORIES>
  INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(shared_library PRIVATE $<TARGET_PROPERTY:libholdfast,COMPILE_DEFINITIONS>)
add_dependencies(shared_library libholdfast)
set(archives $<TARGET_FILE:libholdfast> $<TARGET_FILE:tree_sitter>)
target_link_libraries(shared_library PRIVATE ${archives} ${shared_libraries} Threads::Threads m)
if(APPLE)
  target_link_options(shared_library PRIVATE
    "LINKER:-exported_symbols_list,${PROJECT_SOURCE_DIR}/packaging/library/exports.txt")
else()
  target_link_options(shared_library PRIVATE LINKER:--exclude-libs,ALL)
endif()

set(HOLDFAST_NATIVE_PROGRAM holdfast CACHE STRING "In a cross build, a holdfast that runs here")
add_custom_command(OUTPUT man/holdfast.1
  COMMAND "${CMAKE_COMMAND}" -E rm -rf man
  COMMAND "${HOLDFAST_NATIVE_PROGRAM}" manual man
  DEPENDS "${HOLDFAST_NATIVE_PROGRAM}" VERBATIM)
add_custom_target(installable DEPENDS ${programs} shared_library man/holdfast.1)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
set(CMAKE_INSTALL_MESSAGE NEVER)
set(share "${CMAKE_INSTALL_DATADIR}")
install(TARGETS ${programs})
foreach(section 1 5)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/man/" DESTINATION "${CMAKE_INSTALL_MANDIR}/man${section}"
    FILES_MATCHING PATTERN "*.${section}")
endforeach()
install(FILES packaging/completions/holdfast.bash DESTINATION "${share}/bash-completion/completions"
  RENAME holdfast)
install(FILES packaging/completions/_holdfast DESTINATION "${share}/zsh/site-functions")
install(FILES packaging/completions/holdfast.fish DESTINATION "${share}/fish/vendor_completions.d")
install(FILES README.md LICENSE "${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES" TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(cmake_dir "${CMAKE_INSTALL_LIBDIR}/cmake/holdfast")
install(TARGETS shared_library EXPORT holdfast-config)
install(FILES include/holdfast.h TYPE INCLUDE)
install(EXPORT holdfast-config NAMESPACE holdfast:: DESTINATION "${cmake_dir}")
write_basic_package_version_file(holdfast-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/holdfast-config-version.cmake" DESTINATION "${cmake_dir}")
# The pkg-config file finds the header from its own place, so the prefix can be chosen or moved later.
file(RELATIVE_PATH include_from_lib "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(packaging/library/holdfast.pc.in holdfast.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/holdfast.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(DIRECTORY examples TYPE DOC)

# For packaging/dist.
string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
file(WRITE "${PROJECT_BINARY_DIR}/target.sh"
  "version=${PROJECT_VERSION} system=${system} processor=${CMAKE_SYSTEM_PROCESSOR}\n")
get_property(fetched_sources GLOBAL PROPERTY fetched_sources)
list(JOIN fetched_sources ".tgz\n" tarballs)
file(WRITE "${PROJECT_BINARY_DIR}/fetched-sources.txt" "${tarballs}.tgz\n")
