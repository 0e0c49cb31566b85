find_package(OpenSSL REQUIRED)
find_library(RDKAFKA_LIBRARY rdkafka REQUIRED)
find_library(HIREDIS_LIBRARY hiredis REQUIRED)
find_library(MARIADB_LIBRARY mariadb REQUIRED)
find_library(PQ_LIBRARY pq REQUIRED)

weir_layer(clients weir_core ${RDKAFKA_LIBRARY} ${HIREDIS_LIBRARY} ${MARIADB_LIBRARY} ${PQ_LIBRARY}
           OpenSSL::Crypto)

find_package(CURL REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
target_link_libraries(weir_clients PUBLIC CURL::libcurl pugixml::pugixml simdjson::simdjson)

include(hbase/messages.cmake)
