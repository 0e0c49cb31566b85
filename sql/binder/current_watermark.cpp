#include "sql/binder/current_watermark.hpp"

#include "sql/binder/placeholder.hpp"
#include "sql/planner/expr_tools.hpp"
#include "sql/planner/nodes/current_watermark.hpp"

namespace weir::binder {
namespace {

struct PendingWatermark {};

Error needs_event_time(const Span& span) {
  return Error{"CURRENT_WATERMARK takes one argument, an event time"}.at(span).hint(
      "that is a column with a WATERMARK");
}

}  // namespace

ExprPtr bind_current_watermark(std::vector<ExprPtr> arguments, const Span& span) {
  if (arguments.size() != 1 || !arguments.front()->type().is_timestamp()) throw needs_event_time(span);
  Type type{arguments.front()->type().kind(), 3};
  return placeholder("$CURRENT_WATERMARK", PendingWatermark{}, std::move(type), std::move(arguments), span);
}

void expand_current_watermarks(Projection& projection) {
  plan::PlanPtr& rows = projection.input;
  ExprPtr watermark;
  projection.rewrite([&](const ExprPtr& call) -> ExprPtr {
    if (payload_of<PendingWatermark>(*call) == nullptr) return nullptr;
    const auto time = plan::as_column(*call->arguments().front());
    if (!time || rows->column(*time).time != plan::TimeAttribute::event) throw needs_event_time(call->span());
    if (watermark == nullptr) {
      rows = std::make_shared<plan::CurrentWatermark>(rows, call->type(),
                                                      plan::Origin{"CURRENT_WATERMARK", call->span()});
      watermark = rows->ref(rows->width() - 1);
    }
    return watermark;
  });
}

}  // namespace weir::binder
