#include "coordinator/cluster/remote/survey.h"

#include <future>
#include <memory>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/module/loader.h"
#include "common/net/describe.h"
#include "common/net/key.h"
#include "common/system/machine.h"
#include "common/wire/messages.h"
#include "coordinator/cluster/remote/lookup.h"
#include "coordinator/cluster/remote/ssh/tunnel.h"
#include "coordinator/cluster/worker_list.h"

namespace tileray {
namespace {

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

void AddAnswers(Inquiry& inquiry, WorkerAnswers& answers) {
  if (!inquiry.addresses.ok()) {
    answers.emplace_back(inquiry.name.ToString(), inquiry.addresses.status());
    return;
  }
  const auto is_ipv6 = [](const HostPort& address) {
    return address.host.find(':') != std::string::npos;
  };
  // IPv4 comes first. Once that has answered, an IPv6 address is worth listing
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
    answers.emplace_back(
        inquiry.answers.size() == 1
            ? inquiry.name.ToString()
            : absl::StrCat(inquiry.name.host, " at ", address.ToString()),
        answer);
  }
}

absl::StatusOr<proto::Description> DescribeOverSsh(
    Dialer& dialer, const SshHost& host,
    const std::optional<proto::CancelRequest>& cancel) {
  Tunnel tunnel(host);
  absl::StatusOr<Descriptor> socket = tunnel.TakeSocket();
  if (!socket.ok()) return socket.status();
  absl::StatusOr<proto::Description> answer =
      DescribeWorker(dialer, *std::move(socket), cancel).get();
  if (answer.ok()) return answer;
  return absl::UnavailableError(
      tunnel.Explain(std::string(answer.status().message())));
}

}  // namespace

absl::StatusOr<WorkerAnswers> AskWorkers(
    const FarmOptions& options,
    const std::optional<proto::CancelRequest>& cancel) {
  const absl::StatusOr<WorkerList> list = ParseWorkerList(options.workers);
  if (!list.ok()) return list.status();
  if (list->IsEmpty()) return absl::InvalidArgumentError(kListIsEmpty);
  const absl::StatusOr<std::optional<Key>> key = LoadKey(options.key_file);
  if (!key.ok()) return key.status();

  std::vector<Inquiry> inquiries;
  for (const HostPort& name : list->hosts) {
    const auto promise = std::make_shared<std::promise<Addresses>>();
    inquiries.push_back({name, promise->get_future()});
    LookUp(name, [promise](Addresses found) {
      promise->set_value(std::move(found));
    });
  }
  Dialer dialer(*key);
  std::vector<std::future<absl::StatusOr<proto::Description>>> over_ssh;
  over_ssh.reserve(list->ssh_hosts.size());
  for (const SshHost& host : list->ssh_hosts) {
    over_ssh.push_back(std::async(std::launch::async, DescribeOverSsh,
                                  std::ref(dialer), host, cancel));
  }
  for (Inquiry& inquiry : inquiries) {
    inquiry.addresses = inquiry.lookup.get();
    if (!inquiry.addresses.ok()) continue;
    for (const HostPort& address : *inquiry.addresses) {
      inquiry.answers.push_back(DescribeWorker(dialer, address, cancel));
    }
  }
  WorkerAnswers answers;
  if (list->local)
    answers.emplace_back("local", DescribeLocal(options.threads));
  for (Inquiry& inquiry : inquiries) AddAnswers(inquiry, answers);
  for (size_t i = 0; i < over_ssh.size(); ++i) {
    answers.emplace_back(list->ssh_hosts[i].ToString(), over_ssh[i].get());
  }
  return answers;
}

}  // namespace tileray
