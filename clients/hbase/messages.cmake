# Gives weir_clients the classes of messages.proto.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/hbase)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${generated}/messages.pb.cc ${generated}/messages.pb.h
  COMMAND ${WEIR_PROTOC} --proto_path=${CMAKE_CURRENT_LIST_DIR} --cpp_out=${generated} messages.proto
  DEPENDS ${CMAKE_CURRENT_LIST_DIR}/messages.proto)

# A target of its own, which the linter does not see.
add_library(weir_hbase_messages OBJECT ${generated}/messages.pb.cc)
set_target_properties(weir_hbase_messages PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)

add_dependencies(weir_clients weir_hbase_messages)
target_sources(weir_clients PRIVATE $<TARGET_OBJECTS:weir_hbase_messages>)
set_property(SOURCE hbase/replies.cpp hbase/requests.cpp PROPERTY COMPILE_OPTIONS -isystem${generated})
