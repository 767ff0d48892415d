#ifndef COORDINATOR_CLUSTER_REMOTE_CONNECTOR_H_
#define COORDINATOR_CLUSTER_REMOTE_CONNECTOR_H_

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "common/net/dialer.h"
#include "common/system/thread.h"
#include "coordinator/cluster/farm.h"
#include "coordinator/cluster/link.h"
#include "coordinator/cluster/remote/lookup.h"
#include "coordinator/cluster/remote/remote_link.h"
#include "coordinator/cluster/remote/ssh/ssh_contact.h"

namespace tileray {

// Keeps a link to every address and ssh host that the list of workers stands
// for. Files are read and names resolved again and again, so workers may come
// at any time.
class Connector {
 public:
  static absl::StatusOr<std::shared_ptr<Connector>> Start(
      const FarmOptions& options, const std::optional<Key>& key,
      LinkObserver& observer);

  Connector(const FarmOptions& options, const std::optional<Key>& key,
            LinkObserver& observer);
  ~Connector();

 private:
  struct Name {
    std::vector<HostPort> addresses;
    bool listed = true;
    bool looking_up = false;
    bool has_served = false;  // Its other addresses' silence is then no news.
    std::string trouble;      // Why it gives no worker.
    std::string said;
  };
  struct Contact {
    HostPort name;
    std::string label;
    std::shared_ptr<RemoteLink> link;
    std::optional<uint64_t> twin;
    double dial_at = 0;
    int failures = 0;
    std::string said;
  };
  struct SshEntry {
    SshContact contact;
    std::string said;
  };
  // Where lookups leave their answers. It may outlive the connector.
  struct Mailbox {
    std::mutex mutex;
    std::condition_variable changed;
    std::vector<std::pair<HostPort, Addresses>> answers;
    bool closed = false;
  };

  LinkContext Context() {
    return {observer_, dialer_, registry_, distributor_, requester_};
  }

  // All of these run on the connector's own thread.
  void Run();
  void ReadList();
  void ListSshHosts(const std::vector<SshHost>& hosts);
  void TakeAnswer(const HostPort& name, const Addresses& answer);
  void Tend(const HostPort& address, Contact& contact, double now);
  void TakeOutcome(Contact& contact, const RemoteLink::Outcome& outcome,
                   double now);
  void ComplainOnce(std::string& said, const std::string& line);

  const std::string workers_;
  const proto::Requester requester_;
  LinkObserver& observer_;
  WorkerRegistry registry_;
  Distributor distributor_;
  Dialer dialer_;

  std::map<HostPort, Name> names_;
  std::map<HostPort, Contact> contacts_;
  std::map<SshHost, SshEntry> ssh_entries_;
  std::string said_of_list_;
  int complaints_ = 0;  // Until the next minute.
  double next_minute_ = 0;
  const std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  std::optional<Thread> thread_;
};

}  // namespace tileray

#endif  // COORDINATOR_CLUSTER_REMOTE_CONNECTOR_H_
