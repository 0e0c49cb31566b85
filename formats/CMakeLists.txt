find_package(simdjson REQUIRED)
find_package(hwy REQUIRED)

weir_layer(formats weir_core simdjson::simdjson hwy::hwy)
