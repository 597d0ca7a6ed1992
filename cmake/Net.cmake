# holdfast-net: the same command line, linked dynamically, with the operations that use the network.

file(GLOB_RECURSE net_sources CONFIGURE_DEPENDS src/net/*.c)
list(FILTER net_sources EXCLUDE REGEX "/src/net/launch\\.c$")
add_executable(holdfast-net src/cli/main.c ${net_sources})
target_link_libraries(holdfast-net PRIVATE libholdfast)

function(require_net_library name header debian_package other_package)
  find_path(${name}_INCLUDE ${header} PATH_SUFFIXES ${ARGN})
  find_library(${name}_LIBRARY ${name})
  if(NOT ${name}_INCLUDE OR NOT ${name}_LIBRARY)
    message(FATAL_ERROR "The library ${name} is missing: install the package ${debian_package} "
      "(Debian, Ubuntu) or ${other_package} (Homebrew; add -devel on Fedora)")
  endif()
  target_include_directories(holdfast-net SYSTEM PRIVATE "${${name}_INCLUDE}")
  target_link_libraries(holdfast-net PRIVATE "${${name}_LIBRARY}")
endfunction()

require_net_library(microhttpd microhttpd.h libmicrohttpd-dev libmicrohttpd)
require_net_library(pq libpq-fe.h libpq-dev libpq postgresql)

# Embeds the listed files, which are relative to `root`, as the array `name`.
function(embed_in_net name root)
  list(TRANSFORM ARGN PREPEND "${root}/" OUTPUT_VARIABLE paths)
  add_custom_command(OUTPUT ${name}.c
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" "-DFILES=${ARGN}" -DNAME=${name} -DOUTPUT=${name}.c
      -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
    DEPENDS ${paths} cmake/Embed.cmake VERBATIM)
  target_sources(holdfast-net PRIVATE ${name}.c)
endfunction()

file(GLOB_RECURSE page_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/web"
  web/*.html web/*.css web/*.js web/*.svg)
embed_in_net(hf_page_files "${PROJECT_SOURCE_DIR}/web" ${page_files})

# The page's libraries. tests/clients/package.json names the same versions, for their types.
fetch_npm_sources(uplot 1.6.32
  4b8a8191e425658e3ea8c8c1314b0fc679c861ee3a1af2b20c7b16ba50b5133d uplot "*.esm.js" "*.css")
fetch_npm_sources(@dagrejs/dagre 3.1.5
  dc352ee4e09d57d057d1770426dde7a3e5a736cbf6b82dda228e8abf5929df89 dagre "*.esm.js")
configure_file("${uplot}/dist/uPlot.esm.js" vendor/uplot.js COPYONLY)
configure_file("${uplot}/dist/uPlot.min.css" vendor/uplot.css COPYONLY)
configure_file("${uplot}/LICENSE" vendor/uplot.txt COPYONLY)
configure_file("${dagre}/dist/dagre.esm.js" vendor/dagre.js COPYONLY)
configure_file("${dagre}/LICENSE" vendor/dagre.txt COPYONLY)
embed_in_net(hf_page_libraries "${PROJECT_BINARY_DIR}"
  vendor/uplot.js vendor/uplot.css vendor/uplot.txt vendor/dagre.js vendor/dagre.txt)
