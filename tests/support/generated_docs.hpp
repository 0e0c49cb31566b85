#pragma once

#include <string>
#include <string_view>

namespace weir::test {

/// Checks that a page under docs/ has `text` between `<!-- generated: NAME -->` and `<!-- end -->`.
/// With WEIR_UPDATE_DOCS set in the environment, it first puts it there.
void check_generated_block(std::string_view page, std::string_view name, const std::string& text);

}  // namespace weir::test
