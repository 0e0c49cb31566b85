find_package(simdjson REQUIRED)
find_package(hwy REQUIRED)
find_package(CURL REQUIRED)
find_package(Snappy REQUIRED)
find_package(ZLIB REQUIRED)

weir_layer(formats weir_core simdjson::simdjson hwy::hwy CURL::libcurl Snappy::snappy ZLIB::ZLIB)
weir_hot_layer(formats)
