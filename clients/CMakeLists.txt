find_package(OpenSSL REQUIRED)
find_library(RDKAFKA_LIBRARY rdkafka REQUIRED)
find_library(HIREDIS_LIBRARY hiredis REQUIRED)

weir_layer(clients weir_core ${RDKAFKA_LIBRARY} ${HIREDIS_LIBRARY} OpenSSL::Crypto)
