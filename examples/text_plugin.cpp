// A plug-in with a scalar, a table and an aggregate function:
//
//     weir run --load build/examples/text_plugin.so examples/text_plugin.sql
#include <algorithm>
#include <set>

#include <weir/aggregates.hpp>
#include <weir/functions.hpp>
#include <weir/plugin.hpp>

namespace {

std::string mask(std::string text, int visible) {
  std::fill_n(text.begin(), std::ssize(text) - std::max(visible, 0), '*');
  return text;
}

struct Word {
  std::string_view word;
  int place = 0;
};

weir::Generator<Word> words(std::string_view text) {
  for (int place = 1; !text.empty();) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (!word.empty()) co_yield Word{word, place++};
  }
}

struct MedianLength {
  std::multiset<int64_t> lengths;

  void add(std::string_view text) { lengths.insert(std::ssize(text)); }
  void retract(std::string_view text) { lengths.extract(std::ssize(text)); }
  void merge(const MedianLength& later) { lengths.insert(later.lengths.begin(), later.lengths.end()); }
  std::optional<int64_t> result() const {
    if (lengths.empty()) return std::nullopt;
    return *std::next(lengths.begin(), std::ssize(lengths) / 2);
  }
  void serialize(auto& archive, unsigned /*version*/) { archive & lengths; }
};

}  // namespace

WEIR_PLUGIN(session) {
  session.add_function(weir::scalar_function("com.example.Mask", mask));
  session.add_function(weir::table_function("words", words));
  session.add_function(weir::aggregate_function<MedianLength>("median_length"));
}
