#ifndef COORDINATOR_LANGUAGE_MESSAGES_NEAR_MISS_H_
#define COORDINATOR_LANGUAGE_MESSAGES_NEAR_MISS_H_

#include <cstddef>
#include <string>

namespace tileray {

// Finds the word that was probably meant. Wrong letter case is nearly free.
class NearMiss {
 public:
  explicit NearMiss(const std::string& written);

  void Consider(const std::string& word);
  // "; did you mean ...?", or nothing if no word has come near.
  std::string Suggestion(const char* prefix = "") const;

 private:
  std::string written_;
  std::string lower_;
  size_t best_cost_;
  std::string best_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_MESSAGES_NEAR_MISS_H_
