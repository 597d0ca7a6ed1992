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
