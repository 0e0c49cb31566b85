#include "sql/binder/frames.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "expressions/casts/cast.hpp"
#include "expressions/folding.hpp"

namespace weir::binder {
namespace {

using BoundKind = syntax::FrameBound::Kind;

/// Whole numbers up to this are exact in a `double`.
constexpr double longest_offset = 9e15;

void extend(syntax::Window& window, const syntax::Window& base, const syntax::Identifier& name) {
  const auto inherit = [&](auto& own, const auto& inherited, bool has_own, bool has_inherited,
                           std::string_view clause) {
    if (has_own && has_inherited)
      throw input_error("window `{}` has {} already", name.text, clause).at(name.span);
    if (has_inherited) own = inherited;
  };
  inherit(window.partition_by, base.partition_by, !window.partition_by.empty(), !base.partition_by.empty(),
          "a PARTITION BY");
  inherit(window.order_by, base.order_by, !window.order_by.empty(), !base.order_by.empty(), "an ORDER BY");
  inherit(window.frame, base.frame, window.frame.has_value(), base.frame.has_value(), "a frame");
  window.base = base.base;
}

void check_offset_type(const Expr& offset, Frame::Unit unit, std::span<const ExprPtr> order) {
  const auto require = [&](bool holds, std::string_view wanted) {
    if (!holds) throw input_error("this frame needs {}", wanted).at(offset.span());
  };
  if (unit == Frame::Unit::rows) return require(offset.type().is_integer(), "a whole number of rows");
  require(order.size() == 1, "an ORDER BY with exactly one key");
  const Type& key = order.front()->type();
  require(key.is_numeric() || key.is_datetime(), "an ORDER BY with a number or a time");
  if (key.is_numeric()) return require(offset.type().is_numeric(), "a number, as its ORDER BY has one");
  require(offset.type().is(TypeKind::interval_millis), "an interval of days, hours, minutes or seconds");
}

std::optional<double> offset_of(const syntax::FrameBound& bound, Frame::Unit unit,
                                std::span<const ExprPtr> order, const Context& context) {
  if (bound.kind == BoundKind::current_row) return 0;
  if (bound.offset == nullptr) return std::nullopt;
  ExprPtr offset = bind_constant(*bound.offset, context, "a frame");
  check_offset_type(*offset, unit, order);
  if (offset->type().is_numeric()) offset = cast(offset, Type::float64(), context.expressions());
  const Column* value = constant_value(*offset);
  const double distance = value == nullptr || value->is_null(0) ? NAN
                          : offset->type().is_numeric()         ? value->at<double>(0)
                                                                : static_cast<double>(value->at<int64_t>(0));
  if (std::isnan(distance) || distance < 0)
    throw input_error("a frame needs a constant that is not negative").at(bound.offset->span);
  if (distance > longest_offset)
    throw input_error("a frame cannot reach this far").at(bound.offset->span).hint("write UNBOUNDED");
  return bound.kind == BoundKind::preceding ? 0 - distance : distance;
}

}  // namespace

syntax::Window complete_window(const syntax::Window& window, std::span<const syntax::NamedWindow> named) {
  syntax::Window complete = window;
  for (size_t steps = 0; complete.base; ++steps) {
    const syntax::Identifier name = *complete.base;
    std::vector<std::string> names;
    for (const syntax::NamedWindow& other : named) names.push_back(other.name.text);
    const auto copies = std::ranges::count(names, name.text);
    if (copies == 0)
      throw input_error("unknown window `{}`", name.text).at(name.span).hint(did_you_mean(name.text, names));
    if (copies > 1) throw input_error("window `{}` is defined twice", name.text).at(name.span);
    if (steps == named.size()) throw input_error("window `{}` is defined by itself", name.text).at(name.span);
    extend(complete, named[std::ranges::find(names, name.text) - names.begin()].window, name);
  }
  return complete;
}

Frame bind_frame(const syntax::Window& window, std::span<const ExprPtr> order, const Context& context) {
  if (!window.frame) return {};
  const syntax::Frame& written = *window.frame;
  if (written.start.kind > written.end.kind || written.start.kind == BoundKind::unbounded_following ||
      written.end.kind == BoundKind::unbounded_preceding) {
    throw input_error("this frame starts after it ends").at(written.span);
  }
  const auto unit = written.unit == syntax::Frame::Unit::rows ? Frame::Unit::rows : Frame::Unit::range;
  return {unit, offset_of(written.start, unit, order, context), offset_of(written.end, unit, order, context)};
}

}  // namespace weir::binder
