#include "coordinator/cluster/remote/connector.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/system/machine.h"
#include "coordinator/cluster/remote/jobs.h"
#include "coordinator/cluster/worker_list.h"

namespace tileray {
namespace {

constexpr auto kTick = std::chrono::milliseconds(50);
// They decrypt, parse and unpack the results.
constexpr int kMostNetworkThreads = 8;
// Workers are often started in the same breath as the coordinator.
constexpr double kFirstRedialSeconds = 0.05;
constexpr double kSecondsBeforeAbsenceIsNews = 0.8;

// Between lookups of a name, and between dials of an address. Large clusters
// are asked less often, to spare the name server and our own CPU.
double RepeatSeconds(size_t count) { return std::max(1.0, count / 50.0); }

}  // namespace

absl::StatusOr<std::shared_ptr<Connector>> Connector::Start(
    const FarmOptions& options, const std::optional<Key>& key,
    LinkObserver& observer) {
  auto connector = std::make_shared<Connector>(options, key, observer);
  if (!key) {
    // The likeliest first mistake is reported at once, and not after a wait.
    const WorkerList list =
        ParseWorkerList(options.workers).value_or(WorkerList());
    for (const HostPort& name : list.hosts) {
      for (const HostPort& address :
           Resolve(name).value_or(std::vector<HostPort>())) {
        absl::Status permitted = connector->dialer_.Permits(address);
        if (!permitted.ok()) return permitted;
      }
    }
  }
  connector->thread_.emplace([self = connector.get()] { self->Run(); });
  return connector;
}

Connector::Connector(const FarmOptions& options, const std::optional<Key>& key,
                     LinkObserver& observer)
    : workers_(options.workers),
      requester_(OwnRequester(options)),
      observer_(observer),
      dialer_(key,
              std::clamp(DefaultThreadCount() / 2, 1, kMostNetworkThreads)) {}

Connector::~Connector() {
  const std::lock_guard lock(mailbox_->mutex);
  mailbox_->closed = true;
  mailbox_->changed.notify_all();
}

void Connector::Run() {
  const double start = SteadySeconds();
  double read_at = start;
  while (true) {
    const double now = SteadySeconds();
    if (now >= read_at) {
      ReadList();
      read_at = now + RepeatSeconds(names_.size());
    }
    for (auto& [address, contact] : contacts_) Tend(address, contact, now);
    distributor_.Tick();
    for (auto& [host, entry] : ssh_entries_) {
      if (const auto trouble = entry.contact.Tend(now))
        ComplainOnce(entry.said, *trouble);
    }
    if (now - start >= kSecondsBeforeAbsenceIsNews) {
      for (auto& [host, name] : names_) {
        if (name.has_served || name.trouble.empty()) continue;
        ComplainOnce(name.said,
                     absl::StrCat("cannot reach worker ", host.ToString(), ": ",
                                  name.trouble));
      }
    }

    std::unique_lock lock(mailbox_->mutex);
    mailbox_->changed.wait_for(lock, kTick, [this] {
      return mailbox_->closed || !mailbox_->answers.empty();
    });
    if (mailbox_->closed) return;
    const auto answers = std::exchange(mailbox_->answers, {});
    lock.unlock();
    for (const auto& [name, answer] : answers) TakeAnswer(name, answer);
  }
}

void Connector::ReadList() {
  const absl::StatusOr<WorkerList> list = ParseWorkerList(workers_);
  if (list.ok()) {
    for (auto& [host, name] : names_) name.listed = false;
    for (const HostPort& host : list->hosts) names_[host].listed = true;
    std::erase_if(names_, [](const auto& name) { return !name.second.listed; });
    ListSshHosts(list->ssh_hosts);
    if (list->IsEmpty()) ComplainOnce(said_of_list_, kListIsEmpty);
  } else {
    ComplainOnce(said_of_list_, std::string(list.status().message()));
  }

  // An address that is no longer listed keeps its link, but is not redialled.
  std::erase_if(contacts_, [this](const auto& entry) {
    const auto name = names_.find(entry.second.name);
    return !entry.second.link &&
           (name == names_.end() ||
            std::ranges::count(name->second.addresses, entry.first) == 0);
  });
  for (auto& [host, name] : names_) {
    if (host.IsNumeric()) {
      TakeAnswer(host, std::vector{host});
    } else if (!std::exchange(name.looking_up, true)) {
      LookUp(host, [mailbox = mailbox_, host](Addresses answer) {
        const std::lock_guard lock(mailbox->mutex);
        mailbox->answers.emplace_back(host, std::move(answer));
        mailbox->changed.notify_all();
      });
    }
  }
}

void Connector::ListSshHosts(const std::vector<SshHost>& hosts) {
  std::erase_if(ssh_entries_, [&](const auto& entry) {
    return !entry.second.contact.HasLink() &&
           std::ranges::count(hosts, entry.first) == 0;
  });
  for (const SshHost& host : hosts) {
    ssh_entries_.try_emplace(host, SshEntry{SshContact(host, Context())});
  }
}

void Connector::TakeAnswer(const HostPort& name, const Addresses& answer) {
  const auto found = names_.find(name);
  if (found == names_.end()) return;
  found->second.looking_up = false;
  if (!answer.ok()) {
    found->second.trouble = std::string(answer.status().message());
    return;
  }
  found->second.addresses = *answer;
  for (const HostPort& address : *answer) {
    if (contacts_.contains(address)) continue;
    const bool name_is_unique =
        answer->size() == 1 &&
        (name == address ||
         std::ranges::none_of(contacts_, [&](const auto& entry) {
           return entry.second.name == name;
         }));
    contacts_[address] = {
        .name = name, .label = (name_is_unique ? name : address).ToString()};
  }
}

void Connector::Tend(const HostPort& address, Contact& contact, double now) {
  if (contact.link) {
    const std::optional<RemoteLink::Outcome> outcome = contact.link->outcome();
    const auto name = names_.find(contact.name);
    if (name != names_.end()) {
      name->second.has_served |= contact.link->joined();
      if (outcome) name->second.trouble = outcome->refused ? "" : outcome->why;
    }
    if (outcome) {
      TakeOutcome(contact, *outcome, now);
    } else {
      contact.link->Tick(now);
    }
  } else if (now >= contact.dial_at &&
             !(contact.twin && registry_.IsPresent(*contact.twin))) {
    contact.link =
        std::make_shared<RemoteLink>(Context(), contact.label, address);
    dialer_.Dial(address, contact.link);
  }
}

void Connector::TakeOutcome(Contact& contact,
                            const RemoteLink::Outcome& outcome, double now) {
  contact.link.reset();
  contact.twin = outcome.twin;
  contact.failures = outcome.joined ? 0 : std::min(contact.failures + 1, 20);
  contact.dial_at =
      now + std::min(std::ldexp(kFirstRedialSeconds, contact.failures - 1),
                     RepeatSeconds(contacts_.size()));
  if (outcome.refused && !outcome.twin) {
    contact.dial_at = now + 2 * RepeatSeconds(contacts_.size());
    ComplainOnce(contact.said, absl::StrCat("refused worker ", contact.label,
                                            ": ", outcome.why));
  }
}

void Connector::ComplainOnce(std::string& said, const std::string& line) {
  if (std::exchange(said, line) == line) return;
  // What ails one of many workers often ails them all.
  constexpr int kLinesInAMinute = 8;
  if (const double now = SteadySeconds(); now >= next_minute_) {
    next_minute_ = now + 60;
    complaints_ = 0;
  }
  if (++complaints_ <= kLinesInAMinute) {
    observer_.Complain(line);
  } else if (complaints_ == kLinesInAMinute + 1) {
    observer_.Complain(
        "more workers cannot be used; `tileray status` says why");
  }
}

}  // namespace tileray
