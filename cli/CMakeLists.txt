find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_library(EDIT_LIBRARY edit REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(weir_cli ${sources})
target_link_libraries(weir_cli PRIVATE weir::weir weir_options fmt::fmt CLI11::CLI11 ${EDIT_LIBRARY})
set_target_properties(weir_cli PROPERTIES OUTPUT_NAME weir RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_custom_command(TARGET weir_cli POST_BUILD COMMAND weir_cli completion > ${PROJECT_BINARY_DIR}/weir.bash
                   BYPRODUCTS ${PROJECT_BINARY_DIR}/weir.bash)

# The sanitizers bring an allocator of their own.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  find_library(JEMALLOC_LIBRARY jemalloc REQUIRED)
  target_link_libraries(weir_cli PRIVATE ${JEMALLOC_LIBRARY})
endif()
