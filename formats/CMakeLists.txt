find_package(simdjson REQUIRED)
find_package(hwy REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
find_package(Snappy REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)

weir_layer(formats weir_clients simdjson::simdjson hwy::hwy PkgConfig::ISAL Snappy::snappy
           ZLIB::ZLIB zstd::libzstd_shared)
weir_hot_layer(formats)
