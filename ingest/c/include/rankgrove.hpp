#ifndef RANKGROVE_HPP
#define RANKGROVE_HPP

#include <string>

#include "rankgrove.h"

namespace rankgrove {

// A region that lasts as long as this object: rankgrove::Region solve("solve");
class Region {
 public:
  explicit Region(const char *label) noexcept {
    rankgrove_push(label);
  }
  explicit Region(const std::string &label) noexcept {
    rankgrove_push_n(label.data(), label.size());
  }
  Region(const Region &) = delete;
  Region &operator=(const Region &) = delete;
  ~Region() {
    rankgrove_pop();
  }
};

}  // namespace rankgrove

#endif
