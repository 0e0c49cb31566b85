find_package(Boost 1.81 REQUIRED)
find_package(OpenSSL REQUIRED)

weir_layer(clients weir_core weir_hbase_libraries weir_jdbc_libraries weir_kafka_libraries weir_redis_libraries
           OpenSSL::SSL Boost::headers)

find_package(CURL REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
target_link_libraries(weir_clients PUBLIC CURL::libcurl pugixml::pugixml simdjson::simdjson)

include(jvm/sources.cmake)

if(NOT hbase IN_LIST WEIR_LEFT_OUT)
  include(hbase/messages.cmake)
endif()
