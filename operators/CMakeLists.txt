weir_layer(operators weir_expressions weir_state)
weir_hot_layer(operators)
