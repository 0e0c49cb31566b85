find_package(PkgConfig REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)

# weir_example(NAME SOURCE [OUTPUT pattern] [LIBRARIES target...]) builds a program, and tests what it prints.
function(weir_example name source)
  cmake_parse_arguments(PARSE_ARGV 2 example "" OUTPUT LIBRARIES)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE weir::weir weir_options ${example_LIBRARIES})
  if(example_OUTPUT)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${example_OUTPUT}$")
  endif()
endfunction()

# tests/install builds and runs this one as the project that it is.
weir_example(embed embed/main.cpp)
weir_example(caf_application caf_application.cpp LIBRARIES weir::caf OUTPUT "00:00 22\n00:01 23\n00:02 24\n")
weir_example(http_service http_service.cpp LIBRARIES PkgConfig::HTTPLIB)
add_test(NAME http_service COMMAND ${PROJECT_SOURCE_DIR}/tests/examples/http_service_test.py $<TARGET_FILE:http_service>)
weir_example(fraud_rule fraud_rule.cpp OUTPUT "stolen: 2 alerts, 1600 at risk\n")

# tests/extending loads this one.
add_library(text_plugin MODULE text_plugin.cpp)
target_link_libraries(text_plugin PRIVATE weir::weir weir_options)
set_target_properties(text_plugin PROPERTIES PREFIX "")
