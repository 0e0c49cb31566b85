// Stands for a plug-in that was built for another version, and calls a function that this one lacks.
namespace weir {
void function_of_another_version();
}

extern "C" const char* weir_plugin_version() { return "0.0.1"; }
extern "C" void weir_plugin_add_to() { weir::function_of_another_version(); }
