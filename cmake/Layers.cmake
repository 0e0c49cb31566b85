# What every target of the project is compiled with.
add_library(weir_options INTERFACE)
target_compile_features(weir_options INTERFACE cxx_std_20)
target_include_directories(weir_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_options(weir_options INTERFACE -Wall -Wextra $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local>
                                              -Wno-missing-field-initializers)

# weir_layer(NAME LIBRARY...) builds the sources under the current folder as the library weir_NAME.
function(weir_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  foreach(connector ${WEIR_LEFT_OUT})
    file(GLOB_RECURSE left_out ${connector}.cpp ${connector}/*.cpp)
    list(REMOVE_ITEM sources ${left_out})
  endforeach()
  add_library(weir_${name} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY WEIR_LAYERS weir_${name})
  target_link_libraries(weir_${name} PUBLIC weir_options ${ARGN})
  # The layers end up in shared objects too, where their calls to each other should still be inlined.
  set_target_properties(weir_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(weir_${name} PRIVATE -fno-semantic-interposition)
endfunction()

# For the layers whose small functions run for every row, where inlining them is worth the longer build.
# At that level GCC 12 warns falsely about overlaps inside std::string.
# With a folder, only that part of the layer.
function(weir_hot_layer name)
  set(options $<$<CONFIG:Release>:-O3 -fno-plt -Wno-restrict>)
  if(ARGN)
    file(GLOB sources ${ARGN}/*.cpp)
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${options}")
  else()
    target_compile_options(weir_${name} PRIVATE ${options})
  endif()
endfunction()
