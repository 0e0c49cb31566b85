find_package(simdjson REQUIRED)
find_package(hwy REQUIRED)
find_package(Snappy REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)

weir_layer(formats weir_clients simdjson::simdjson hwy::hwy Snappy::snappy ZLIB::ZLIB zstd::libzstd_shared)
weir_hot_layer(formats)
