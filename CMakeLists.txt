cmake_minimum_required(VERSION 3.25)
project(weir VERSION 0.1.0 LANGUAGES CXX)

option(WEIR_BUILD_TESTS "Build weir's tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Layers.cmake)

# From the bottom up: a layer may use only those before it.
foreach(layer core state expressions operators formats clients sources sinks checkpoints actors sql web cli)
  add_subdirectory(${layer})
endforeach()

if(WEIR_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
