#include <gtest/gtest.h>

#include <weft/persist.hpp>

namespace {

using weft::detail::portable_name;

void named_function(weft::Tick /*tick*/) {}

template <class T, unsigned Number>
struct Templated {};

TEST(Names, AreSpelledAlikeByEveryCompiler) {
  struct Local {};
  const auto name_of = []<class T>(T /*value*/) {
    return weft::detail::saved_name(weft::detail::type_info<T>);
  };
  EXPECT_EQ(name_of(Local{}), "Local");
  EXPECT_EQ(name_of(weft::Fn<named_function>{}), "weft::Fn<named_function>");
  EXPECT_EQ(name_of(Templated<Templated<unsigned long, 1>, 30>{}),
            "Templated<Templated<unsigned long,1>,30>");
  EXPECT_EQ(portable_name("struct game::`anonymous namespace'::Move<struct A,class B>"),
            "game::Move<A,B>");
  EXPECT_EQ(portable_name("Pair<f(int, A<B>)::Local, long long int>"), "Pair<Local,long long>");
  EXPECT_EQ(portable_name("my_struct ::Of2L<2UL>"), "my_struct::Of2L<2>");
}

}  // namespace
