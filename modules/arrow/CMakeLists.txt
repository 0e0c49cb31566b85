# The module that reads and writes Parquet and ORC. Without Arrow it is left out, and nothing else changes.
# A project that includes weir gets it only by setting WEIR_WITH_ARROW.
if(PROJECT_IS_TOP_LEVEL)
  option(WEIR_WITH_ARROW "Build the module for Parquet and ORC" ON)
  set(WEIR_ARROW_PREFIX "" CACHE PATH "Where Arrow, Parquet and ORC are installed. Empty: from conda-forge")
endif()
if(NOT WEIR_WITH_ARROW)
  return()
endif()

set(prefix ${WEIR_ARROW_PREFIX})
if(NOT prefix)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/conda-env arrow OUTPUT_VARIABLE prefix
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(NOT prefix)
  message(STATUS "Without Arrow, the parquet and orc formats are left out")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(weir_arrow MODULE ${sources})
target_include_directories(weir_arrow SYSTEM PRIVATE ${prefix}/include)
# The folder holds a newer C++ runtime too, which the module must get in place of the system's.
target_link_directories(weir_arrow PRIVATE ${prefix}/lib)
target_link_libraries(weir_arrow PRIVATE weir_options parquet arrow orc)
# Debian's Snappy is nearly twice as fast as conda-forge's. Arrow takes the module's symbols first.
find_library(SNAPPY_ARCHIVE libsnappy-shared.a)
if(SNAPPY_ARCHIVE)
  target_link_libraries(weir_arrow PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${SNAPPY_ARCHIVE}>")
  # The archive was compiled for programs, whose symbols nothing replaces.
  target_link_options(weir_arrow PRIVATE LINKER:-Bsymbolic)
endif()
# The time is spent inside Arrow, whose headers are slow to compile.
target_compile_options(weir_arrow PRIVATE -O1 -g0)
set_target_properties(weir_arrow PROPERTIES CXX_VISIBILITY_PRESET hidden INSTALL_RPATH ${prefix}/lib
                                            BUILD_WITH_INSTALL_RPATH ON
                                            LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/weir-modules)
# The sanitizers' runtimes cannot be loaded a second time, into the module's namespace.
target_compile_options(weir_arrow PRIVATE -fno-sanitize=all)
target_link_options(weir_arrow PRIVATE -fno-sanitize=all)
add_dependencies(weir_sql weir_arrow)

if(PROJECT_IS_TOP_LEVEL)
  include(GNUInstallDirs)
  install(TARGETS weir_arrow LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/weir-modules COMPONENT arrow)
endif()
