# Each tests/unit/test_*.c is a cmocka program, built by the target `unit_tests` and run by ctest.

enable_testing()
add_custom_target(unit_tests)
file(GLOB unit_sources CONFIGURE_DEPENDS tests/unit/test_*.c)
foreach(source ${unit_sources})
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL "${source}")
  target_link_libraries(${name} PRIVATE libholdfast cmocka)
  add_dependencies(unit_tests ${name})
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# The program with faults to inject. Only a static link lets them reach into SQLite and json-c.
if(link_statically)
  add_executable(holdfast-faulty EXCLUDE_FROM_ALL src/cli/main.c src/net/launch.c
    tests/faults/inject.c)
  target_link_libraries(holdfast-faulty PRIVATE libholdfast)
  get_target_property(static_link_options holdfast LINK_OPTIONS)
  target_link_options(holdfast-faulty PRIVATE ${static_link_options}
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc
    LINKER:--wrap=write,--wrap=pwrite64,--wrap=fsync,--wrap=fdatasync,--wrap=rename)
  add_dependencies(unit_tests holdfast-faulty)
endif()
