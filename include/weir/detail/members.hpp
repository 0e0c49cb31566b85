#pragma once

#include <cstddef>
#include <string_view>
#include <tuple>
#include <utility>

/// Finds the members of a plain struct, and their names, which C++20 has no direct way to ask for.
namespace weir::detail {

inline constexpr size_t max_members = 32;

struct Anything {
  template <class T>
  operator T() const;  // NOLINT(google-explicit-constructor): it stands for any member's initialiser.
};

/// A struct has as many members as its braces take initialisers.
template <class T, class... Initialisers>
consteval size_t count_members() {
  if constexpr (sizeof...(Initialisers) <= max_members && requires { T{Initialisers{}..., Anything{}}; }) {
    return count_members<T, Initialisers..., Anything>();
  } else {
    return sizeof...(Initialisers);
  }
}

#define WEIR_TIE(members, ...)        \
  if constexpr (count == (members)) { \
    auto& [__VA_ARGS__] = value;      \
    return std::tie(__VA_ARGS__);     \
  }

/// A tuple of references to the members.
template <class T>
constexpr auto tie_members(T& value) {
  constexpr size_t count = count_members<std::remove_const_t<T>>();
  static_assert(count >= 1 && count <= max_members,
                "weir finds 1 to 32 members of a struct: list any others in `static constexpr auto columns`");
  WEIR_TIE(1, a)
  WEIR_TIE(2, a, b)
  WEIR_TIE(3, a, b, c)
  WEIR_TIE(4, a, b, c, d)
  WEIR_TIE(5, a, b, c, d, e)
  WEIR_TIE(6, a, b, c, d, e, f)
  WEIR_TIE(7, a, b, c, d, e, f, g)
  WEIR_TIE(8, a, b, c, d, e, f, g, h)
  WEIR_TIE(9, a, b, c, d, e, f, g, h, i)
  WEIR_TIE(10, a, b, c, d, e, f, g, h, i, j)
  WEIR_TIE(11, a, b, c, d, e, f, g, h, i, j, k)
  WEIR_TIE(12, a, b, c, d, e, f, g, h, i, j, k, l)
  WEIR_TIE(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  WEIR_TIE(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  WEIR_TIE(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  WEIR_TIE(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  WEIR_TIE(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
  WEIR_TIE(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  WEIR_TIE(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
  WEIR_TIE(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
  WEIR_TIE(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
  WEIR_TIE(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
  WEIR_TIE(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
  WEIR_TIE(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
  WEIR_TIE(25, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y)
  WEIR_TIE(26, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z)
  WEIR_TIE(27, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, aa)
  WEIR_TIE(28, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, aa, ab)
  WEIR_TIE(29, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, aa, ab, ac)
  WEIR_TIE(30, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, aa, ab, ac, ad)
  WEIR_TIE(31, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, aa, ab, ac, ad,
           ae)
  WEIR_TIE(32, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, aa, ab, ac, ad,
           ae, af)
}

#undef WEIR_TIE

/// Gives the members of a `T` addresses at compile time, without making one.
template <class T>
union Unborn {
  constexpr Unborn() : nothing{} {}
  Unborn(const Unborn&) = delete;
  Unborn& operator=(const Unborn&) = delete;
  constexpr ~Unborn() {}  // NOLINT(modernize-use-equals-default): a union's default would be deleted.

  char nothing;
  T value;
};

template <class T>
inline constexpr Unborn<T> unborn;

template <class Member>
struct Address {
  const Member* pointer;
};

/// The compiler spells the address as a path, whose last word is the member's name.
template <auto MemberAddress>
consteval auto spelling_of() {
  return std::string_view{__PRETTY_FUNCTION__};
}

template <class T, size_t Index>
consteval std::string_view member_name() {
  using Member = std::remove_cvref_t<decltype(std::get<Index>(tie_members(unborn<T>.value)))>;
  const std::string_view path =
      spelling_of<Address<Member>{&std::get<Index>(tie_members(unborn<T>.value))}>();
  const size_t end = path.find_last_not_of(")}]") + 1;
  const size_t begin = path.find_last_of(":.", end) + 1;
  return path.substr(begin, end - begin);
}

}  // namespace weir::detail
