find_package(Boost 1.81 REQUIRED)

weir_layer(sinks weir_clients weir_formats Boost::headers)
