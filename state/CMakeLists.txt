weir_layer(state weir_core)
