# The Java sources become string literals, which the user's JVM compiles when a table first needs it. So building
# weir takes no Java, and there is nothing to install or to find beside the library. The first file has `main`.
function(weir_java_program name)
  foreach(path ${ARGN} jvm/Bridge.java jvm/Cells.java)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} text)
    string(APPEND literals "R\"java(${text})java\"sv,\n")
  endforeach()
  file(CONFIGURE OUTPUT ${name}_sources.inc CONTENT "@literals@" @ONLY)
endfunction()

weir_java_program(jdbc jdbc/JdbcService.java jdbc/Drivers.java jdbc/JdbcValues.java jdbc/Prepared.java)
weir_java_program(kudu kudu/KuduService.java kudu/KuduColumn.java kudu/TabletScan.java)
set_property(SOURCE jvm/machine.cpp PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
