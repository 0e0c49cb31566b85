// Prints what weir says of each connector that its arguments name.
#include <iostream>
#include <span>

#include <weir/weir.hpp>

int main(int count, char** words) {
  for (const std::string connector : std::span{words + 1, words + count}) {
    try {
      weir::Session{}.execute("CREATE TABLE t (a INT) WITH ('connector' = '" + connector + "'); TABLE t");
    } catch (const weir::Error& error) {
      std::cout << error.report();
    }
  }
}
