#include "coordinator/cluster/remote/status.h"

#include <algorithm>
#include <future>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/module/loader.h"
#include "common/net/describe.h"
#include "common/system/machine.h"
#include "common/wire/messages.h"
#include "coordinator/cluster/remote/lookup.h"
#include "coordinator/cluster/remote/ssh/tunnel.h"

namespace tileray {
namespace {

using Row = std::vector<std::string>;

std::string Activity(const proto::Description& worker) {
  if (worker.jobs().empty()) return "idle";
  std::set<std::string> jobs;
  for (const proto::Description::Job& job : worker.jobs()) {
    jobs.insert(absl::StrCat(job.loading() ? "loading " : "rendering ",
                             job.width(), "x", job.height(), " for ",
                             Printable(job.coordinator())));
  }
  return absl::StrCat(absl::StrJoin(jobs, ", "), " (", worker.busy_threads(),
                      " busy)");
}

class StatusTable {
 public:
  void Add(const std::string& label,
           const absl::StatusOr<proto::Description>& answer) {
    if (!answer.ok()) {
      all_usable_ = false;
      rows_.push_back(
          {label, "-", "-", "-",
           absl::StrCat("unreachable: ", answer.status().message())});
      return;
    }
    const proto::Hello& hello = answer->hello();
    const absl::Status compatible = CheckCompatible(OwnHello(), hello);
    all_usable_ &= compatible.ok();
    rows_.push_back(
        {label, DescribeVersion(hello), absl::StrCat(hello.threads()),
         Printable(hello.cpu_level()),
         compatible.ok() ? Activity(*answer)
                         : absl::StrCat("refused: ", compatible.message())});
  }

  ClusterStatus Finish() const {
    std::vector<int> widths(rows_.front().size() - 1);
    for (const Row& row : rows_) {
      for (size_t i = 0; i < widths.size(); ++i) {
        widths[i] = std::max<int>(widths[i], row[i].size());
      }
    }
    std::string text;
    for (const Row& row : rows_) {
      for (size_t i = 0; i < widths.size(); ++i) {
        absl::StrAppendFormat(&text, "%-*s  ", widths[i], row[i]);
      }
      absl::StrAppend(&text, row.back(), "\n");
    }
    return {text, all_usable_};
  }

 private:
  std::vector<Row> rows_ = {{"WORKER", "VERSION", "THREADS", "CPU", "STATE"}};
  bool all_usable_ = true;
};

absl::StatusOr<proto::Description> DescribeLocal(int threads) {
  const absl::StatusOr<const TracerModule*>& tracer = LoadTracerModule();
  if (!tracer.ok()) return tracer.status();
  proto::Description local;
  proto::Hello& hello = *local.mutable_hello() = OwnHello();
  hello.set_threads(threads == 0 ? DefaultThreadCount() : threads);
  hello.set_cpu_level((*tracer)->cpu_level());
  return local;
}

// One listed name, and what its addresses say.
struct Inquiry {
  HostPort name;
  std::future<Addresses> lookup;
  Addresses addresses = std::vector<HostPort>();
  std::vector<std::future<absl::StatusOr<proto::Description>>> answers;
};

void AddRows(Inquiry& inquiry, StatusTable& table) {
  if (!inquiry.addresses.ok()) {
    table.Add(inquiry.name.ToString(), inquiry.addresses.status());
    return;
  }
  const auto is_ipv6 = [](const HostPort& address) {
    return address.host.find(':') != std::string::npos;
  };
  // IPv4 comes first. Once that has answered, an IPv6 address is worth a row
  // only if it is another worker's.
  std::set<uint64_t> instances;
  bool ipv4_answered = false;
  for (size_t i = 0; i < inquiry.answers.size(); ++i) {
    const HostPort& address = (*inquiry.addresses)[i];
    const absl::StatusOr<proto::Description> answer = inquiry.answers[i].get();
    if (answer.ok() ? !instances.insert(answer->hello().instance()).second
                    : ipv4_answered && is_ipv6(address)) {
      continue;
    }
    ipv4_answered |= answer.ok() && !is_ipv6(address);
    table.Add(inquiry.answers.size() == 1
                  ? inquiry.name.ToString()
                  : absl::StrCat(inquiry.name.host, " at ", address.ToString()),
              answer);
  }
}

absl::StatusOr<proto::Description> DescribeOverSsh(Dialer& dialer,
                                                   const SshHost& host) {
  Tunnel tunnel(host);
  absl::StatusOr<Descriptor> socket = tunnel.TakeSocket();
  if (!socket.ok()) return socket.status();
  absl::StatusOr<proto::Description> answer =
      DescribeWorker(dialer, *std::move(socket)).get();
  if (answer.ok()) return answer;
  return absl::UnavailableError(
      tunnel.Explain(std::string(answer.status().message())));
}

}  // namespace

ClusterStatus AskWorkers(const WorkerList& list, const std::optional<Key>& key,
                         int local_threads) {
  std::vector<Inquiry> inquiries;
  for (const HostPort& name : list.hosts) {
    const auto promise = std::make_shared<std::promise<Addresses>>();
    inquiries.push_back({name, promise->get_future()});
    LookUp(name, [promise](Addresses found) {
      promise->set_value(std::move(found));
    });
  }
  Dialer dialer(key);
  std::vector<std::future<absl::StatusOr<proto::Description>>> over_ssh;
  over_ssh.reserve(list.ssh_hosts.size());
  for (const SshHost& host : list.ssh_hosts) {
    over_ssh.push_back(std::async(std::launch::async, DescribeOverSsh,
                                  std::ref(dialer), host));
  }
  for (Inquiry& inquiry : inquiries) {
    inquiry.addresses = inquiry.lookup.get();
    if (!inquiry.addresses.ok()) continue;
    for (const HostPort& address : *inquiry.addresses) {
      inquiry.answers.push_back(DescribeWorker(dialer, address));
    }
  }
  StatusTable table;
  if (list.local) table.Add("local", DescribeLocal(local_threads));
  for (Inquiry& inquiry : inquiries) AddRows(inquiry, table);
  for (size_t i = 0; i < over_ssh.size(); ++i) {
    table.Add(list.ssh_hosts[i].ToString(), over_ssh[i].get());
  }
  return table.Finish();
}

}  // namespace tileray
