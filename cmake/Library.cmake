# weir::weir is all the layers as one shared library, so that a program and its plug-ins see one copy, and users
# need the development packages of none of the libraries inside.
find_package(Boost 1.81 REQUIRED COMPONENTS serialization)
find_package(Threads REQUIRED)

get_property(layers GLOBAL PROPERTY WEIR_LAYERS)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)

add_library(weir_library SHARED ${objects})
add_library(weir::weir ALIAS weir_library)
# Until 1.0, a minor version may change the interface.
set_target_properties(weir_library PROPERTIES OUTPUT_NAME weir EXPORT_NAME weir VERSION ${PROJECT_VERSION}
                                              SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(weir_library PUBLIC cxx_std_20)
target_include_directories(weir_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# As when it is installed, the warnings that a host project turns on are not about weir's headers.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(weir_library PROPERTIES SYSTEM ON)
endif()
# The state of users' own operators goes through Boost's archives. weir-config.cmake looks for them again.
target_link_libraries(weir_library PUBLIC Threads::Threads $<BUILD_INTERFACE:Boost::serialization> PRIVATE ${layers})
# References within the library go straight to their target, and need no lookup when a program starts. That is safe
# while the public headers define no variable that the library and its user must share.
target_link_options(weir_library PRIVATE LINKER:-Bsymbolic)
# This leaves out the libraries that are loaded at their first use.
target_link_options(weir_library PRIVATE LINKER:--as-needed)

# weir::caf is for programs that include weir/caf.hpp.
add_library(weir_caf INTERFACE)
add_library(weir::caf ALIAS weir_caf)
set_target_properties(weir_caf PROPERTIES EXPORT_NAME caf)
target_link_libraries(weir_caf INTERFACE weir_library caf_core)
