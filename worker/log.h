#ifndef WORKER_LOG_H_
#define WORKER_LOG_H_

#include <cstdint>
#include <string>

namespace tileray {

// One line on standard error, after the time.
void Log(const std::string& line);

// "12.3 MB".
std::string Megabytes(uint64_t bytes);

}  // namespace tileray

#endif  // WORKER_LOG_H_
