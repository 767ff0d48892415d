#ifndef COORDINATOR_CLUSTER_REMOTE_SSH_LOGIN_TURN_H_
#define COORDINATOR_CLUSTER_REMOTE_SSH_LOGIN_TURN_H_

#include <atomic>

namespace tileray {

// Held while logging in. By default sshd drops connections when ten have yet to
// log in (MaxStartups), and all of ours may pass through one jump host.
class LoginTurn {
 public:
  // Waits for a turn, or until `abandoned` is set.
  explicit LoginTurn(const std::atomic<bool>& abandoned);
  LoginTurn(const LoginTurn&) = delete;
  ~LoginTurn();

 private:
  double start_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_SSH_LOGIN_TURN_H_
