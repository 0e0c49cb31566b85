find_package(Catch2 2 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)

# Tests spend their time in the library, so they are compiled for build speed.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(weir_test_support STATIC ${support})
target_link_libraries(weir_test_support PUBLIC weir_core Catch2::Catch2 rapidcheck)
set_property(SOURCE support/files.cpp PROPERTY COMPILE_DEFINITIONS WEIR_PROJECT_DIR="${PROJECT_SOURCE_DIR}")

# add_heavy_test(NAME SERVER... -- COMMAND...): a test whose servers are too large or slow for `make test`, which
# only compiles it. `make test-all` runs it.
function(add_heavy_test name)
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/servers/run ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS heavy SKIP_RETURN_CODE 77)
endfunction()

# The tests in tests/LAYER become the program test_LAYER.
foreach(layer core state expressions operators formats clients sources sinks checkpoints actors sql)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(sources)
    add_executable(test_${layer} ${sources})
    target_link_libraries(test_${layer} PRIVATE weir_test_support weir_${layer})
    add_test(NAME ${layer} COMMAND test_${layer})
  endif()
endforeach()

pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)
target_link_libraries(test_clients PRIVATE PkgConfig::HTTPLIB)

add_library(weir_test_process STATIC cli/weir_process.cpp)
target_link_libraries(weir_test_process PUBLIC weir_test_support)
target_compile_definitions(weir_test_process PRIVATE WEIR_PROGRAM="$<TARGET_FILE:weir_cli>")
add_dependencies(weir_test_process weir_cli)

add_library(weir_test_folder STATIC files/any_folder.cpp)
target_link_libraries(weir_test_folder PUBLIC weir_test_support weir_clients)

file(GLOB sources CONFIGURE_DEPENDS connectors/*.cpp)
add_executable(test_connectors ${sources})
target_link_libraries(test_connectors PRIVATE weir_test_process weir_sql)
add_test(NAME connectors COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/servers/run kafka mariadb postgres redis redis_cluster schema_registry
                                 -- $<TARGET_FILE:test_connectors> ~[driver]~[kudu]~[hbase])
add_test(NAME hbase COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/servers/run hbase kafka -- $<TARGET_FILE:test_connectors> [hbase])

set(java_test ${CMAKE_CURRENT_SOURCE_DIR}/nodes/java_test.py $<TARGET_FILE:weir_cli>)
add_test(NAME drivers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/servers/run derby -- $<TARGET_FILE:test_connectors> [driver])
add_test(NAME jvm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/servers/run derby -- ${java_test} DerbyTest)
add_heavy_test(jvm_faults derby -- ${java_test} FaultsTest)
add_heavy_test(kudu kudu -- $<TARGET_FILE:test_connectors> [kudu])
add_heavy_test(kudu_processes kudu -- ${java_test} KuduTest)

file(GLOB sources CONFIGURE_DEPENDS search/*.cpp)
add_executable(test_search ${sources} connectors/servers.cpp)
target_link_libraries(test_search PRIVATE weir_test_process weir_sql PkgConfig::HTTPLIB)
add_test(NAME search COMMAND test_search)
add_heavy_test(opensearch opensearch opensearch_secure -- $<TARGET_FILE:test_search> [server],[secure])
add_heavy_test(elasticsearch elasticsearch -- $<TARGET_FILE:test_search> [server])

file(GLOB sources CONFIGURE_DEPENDS cli/*_test.cpp)
add_executable(test_cli ${sources})
target_link_libraries(test_cli PRIVATE weir_test_process weir_test_folder)
add_test(NAME cli COMMAND test_cli)
add_test(NAME shell COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/shell_test.py $<TARGET_FILE:weir_cli>)

file(GLOB sources CONFIGURE_DEPENDS embedding/*.cpp)
add_executable(test_embedding ${sources})
target_link_libraries(test_embedding PRIVATE weir::caf weir_test_support)
add_test(NAME embedding COMMAND test_embedding)

foreach(subject commands faults)
  add_test(NAME node_${subject} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/nodes/${subject}_test.py $<TARGET_FILE:weir_cli>)
endforeach()
add_test(NAME node_leases COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/servers/run redis --
  ${CMAKE_CURRENT_SOURCE_DIR}/nodes/leases_test.py $<TARGET_FILE:weir_cli>)
add_heavy_test(yarn yarn -- ${CMAKE_CURRENT_SOURCE_DIR}/nodes/yarn_test.py $<TARGET_FILE:weir_cli>)
set_tests_properties(node_faults PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME node_cases COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/nodes/cases_test.py $<TARGET_FILE:weir_cli> $<TARGET_FILE:test_sql>)

# Its caps on CPU time and memory are for an optimised build.
add_test(NAME limits COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/limits/limits_test.py $<TARGET_FILE:weir_cli> $<IF:$<CONFIG:Release>,1,20>)

add_test(NAME web COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/web/web_test.py $<TARGET_FILE:weir_cli>)

# The same tests, and the crash test, run on local files and on each server.
file(GLOB sources CONFIGURE_DEPENDS files/*_test.cpp)
add_executable(test_files ${sources})
target_link_libraries(test_files PRIVATE weir_test_process weir_test_folder weir_checkpoints)
add_test(NAME files COMMAND test_files)
foreach(server hdfs s3)
  set(run ${CMAKE_CURRENT_SOURCE_DIR}/servers/run ${server} --)
  add_test(NAME files_on_${server} COMMAND ${run} $<TARGET_FILE:test_files> "~[.],[${server}]")
  add_test(NAME crash_on_${server} COMMAND ${run} $<TARGET_FILE:test_cli> "a process that is killed at any moment*")
  set_tests_properties(files_on_${server} crash_on_${server} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME docs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/compile_test.py --library $<TARGET_FILE:weir::weir>
                           "--compiler=${CMAKE_CXX_COMPILER} ${CMAKE_CXX_FLAGS}")
add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/install_test.py ${PROJECT_BINARY_DIR})

file(GLOB sources CONFIGURE_DEPENDS file_formats/*.cpp)
add_executable(test_file_formats ${sources})
target_link_libraries(test_file_formats PRIVATE weir_test_process weir_sql zstd::libzstd_shared ZLIB::ZLIB)
add_test(NAME file_formats COMMAND test_file_formats "~[arrow]")
add_test(NAME parquet_and_orc COMMAND test_file_formats "[arrow]")
add_heavy_test(iceberg_writing iceberg -- ${CMAKE_CURRENT_SOURCE_DIR}/iceberg/writing_test.py $<TARGET_FILE:weir_cli>)
add_heavy_test(iceberg_commits iceberg hdfs s3 -- ${CMAKE_CURRENT_SOURCE_DIR}/iceberg/commits_test.py $<TARGET_FILE:weir_cli>)
if(NOT TARGET weir_arrow)
  set_tests_properties(parquet_and_orc iceberg_writing iceberg_commits PROPERTIES DISABLED ON)
endif()

add_library(stale_plugin MODULE extending/plugins/stale.cpp)
file(GLOB sources CONFIGURE_DEPENDS extending/*.cpp)
add_executable(test_extending ${sources})
target_link_libraries(test_extending PRIVATE weir_test_process weir_sql)
set_property(SOURCE extending/plugin_test.cpp PROPERTY COMPILE_DEFINITIONS WEIR_TEXT_PLUGIN="$<TARGET_FILE:text_plugin>"
             WEIR_STALE_PLUGIN="$<TARGET_FILE:stale_plugin>" WEIR_LIBRARY="$<TARGET_FILE:weir_library>")
add_dependencies(test_extending text_plugin stale_plugin)
add_test(NAME extending COMMAND test_extending)
add_test(NAME misuse COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/extending/misuse_test.py ${CMAKE_CXX_COMPILER}
                             -I${PROJECT_SOURCE_DIR}/include)

add_subdirectory(fuzz)

# What `make sanitize` runs: tests that need no server and do not measure.
set(quick core state expressions operators formats clients sources sinks checkpoints actors sql embedding)
set_tests_properties(${quick} node_cases PROPERTIES LABELS quick)
list(TRANSFORM quick PREPEND test_)
add_custom_target(quick_tests)
add_dependencies(quick_tests ${quick} weir_cli replays)
