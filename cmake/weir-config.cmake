# What find_package(weir) reads. It defines weir::weir, and weir::caf for programs that include weir/caf.hpp.
if(TARGET weir::weir)
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/weir-targets.cmake)

# Only programs with stateful operators of their own need Boost.
find_package(Boost 1.81 QUIET CONFIG COMPONENTS serialization)
if(TARGET Boost::serialization)
  set_property(TARGET weir::weir APPEND PROPERTY INTERFACE_LINK_LIBRARIES Boost::serialization)
endif()
