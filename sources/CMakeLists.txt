weir_layer(sources weir_clients weir_formats)
