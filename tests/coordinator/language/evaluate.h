// The values of expressions, as a scene would see them.

#ifndef TESTS_COORDINATOR_LANGUAGE_EVALUATE_H_
#define TESTS_COORDINATOR_LANGUAGE_EVALUATE_H_

#include <sstream>
#include <string>
#include <vector>

#include "tests/support/scenes.h"

namespace tileray {

// `scene` reports numbers with Show(float) and Show5(vector or colour). The
// first is the whole value; the second is padded with zeros.
inline std::vector<double> Shown(const std::string& scene,
                                 const ParseOptions& options = {}) {
  std::istringstream text(DebugOutput(
      R"(#macro Show(Shown) #debug concat(str(Shown, 0, 20), " ") #end
         #macro Show5(Shown) #debug concat(vstr(5, Shown, " ", 0, 20), " ") #end
      )" + scene,
      options));
  std::vector<double> numbers;
  for (std::string word; text >> word;) numbers.push_back(std::stod(word));
  return numbers;
}

inline double FloatOf(const std::string& expression,
                      const std::string& before = "") {
  return Shown(before + " Show(" + expression + ")").at(0);
}

inline std::vector<double> VectorOf(const std::string& expression,
                                    const std::string& before = "") {
  return Shown(before + " Show5(" + expression + ")");
}

inline std::string Repeat(const std::string& text, int times) {
  std::string repeated;
  for (int i = 0; i < times; ++i) repeated += text;
  return repeated;
}

}  // namespace tileray

#endif  // TESTS_COORDINATOR_LANGUAGE_EVALUATE_H_
