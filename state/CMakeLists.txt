find_package(Boost 1.81 REQUIRED COMPONENTS serialization)

weir_layer(state weir_core Boost::serialization)
weir_hot_layer(state)
