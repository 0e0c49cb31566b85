weir_layer(sql weir_operators weir_formats weir_sources weir_sinks weir_actors)
set_property(SOURCE session/builtin_connectors.cpp PROPERTY COMPILE_DEFINITIONS ${WEIR_LEFT_OUT_MACROS})
