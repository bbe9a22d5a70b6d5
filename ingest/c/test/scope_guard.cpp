#include <rankgrove.hpp>

static void fail() {
  rankgrove::Region region(std::string("fail"));
  throw 1;
}

int main() {
  rankgrove::Region region("main");
  for (int i = 0; i < 2; i++) {
    try {
      fail();
    } catch (int) {
      rankgrove::Region recover("recover");
    }
  }
}
