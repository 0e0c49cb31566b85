weir_layer(state weir_core)
weir_hot_layer(state)
