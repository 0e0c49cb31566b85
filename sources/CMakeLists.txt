weir_layer(sources weir_clients)
