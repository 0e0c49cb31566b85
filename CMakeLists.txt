cmake_minimum_required(VERSION 3.25)

# Plug-ins take the version from this header, so it is written there alone.
file(STRINGS include/weir/version.hpp version_line REGEX "version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(weir VERSION ${version} LANGUAGES CXX)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/weir/version.hpp)

if(PROJECT_IS_TOP_LEVEL)
  option(WEIR_BUILD_TESTS "Build weir's tests, examples and benchmarks" ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
endif()

include(cmake/Layers.cmake)
include(cmake/Connectors.cmake)

# From the bottom up: a layer may use only those before it.
foreach(layer core state expressions operators formats clients sources sinks checkpoints actors sql web)
  add_subdirectory(${layer})
endforeach()
include(cmake/Library.cmake)
add_subdirectory(modules/arrow)

# A project that includes weir gets the library alone.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

add_subdirectory(cli)
include(cmake/Install.cmake)

if(WEIR_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(benchmarks)
endif()
