find_package(Boost REQUIRED)

weir_layer(expressions weir_core weir_state Boost::headers)
