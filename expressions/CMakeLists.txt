find_package(hwy REQUIRED)
find_package(Boost REQUIRED)
find_package(simdjson REQUIRED)

weir_layer(expressions hwy::hwy weir_core weir_state Boost::headers simdjson::simdjson)
weir_hot_layer(expressions aggregates)
