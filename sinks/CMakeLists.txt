find_package(Boost 1.81 REQUIRED)

weir_layer(sinks weir_clients weir_expressions weir_formats weir_state Boost::headers)
