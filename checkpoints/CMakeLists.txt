find_package(Boost 1.81 REQUIRED COMPONENTS serialization)

weir_layer(checkpoints weir_state weir_clients Boost::serialization)
