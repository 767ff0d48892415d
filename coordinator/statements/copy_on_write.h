#ifndef COORDINATOR_STATEMENTS_COPY_ON_WRITE_H_
#define COORDINATOR_STATEMENTS_COPY_ON_WRITE_H_

#include <memory>

namespace tileray {

// An optional T that copies share until one of them is edited.
template <typename T>
class CopyOnWrite {
 public:
  explicit operator bool() const { return value_ != nullptr; }
  const T& operator*() const { return *value_; }
  const T* operator->() const { return value_.get(); }

  // Makes a default T if there is none.
  T& Edit() {
    if (value_ == nullptr) {
      value_ = std::make_shared<T>();
    } else if (value_.use_count() > 1) {
      value_ = std::make_shared<T>(*value_);
    }
    return *value_;
  }

 private:
  std::shared_ptr<T> value_;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_COPY_ON_WRITE_H_
